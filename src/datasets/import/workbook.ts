import { unzipSync } from "fflate";
import readWorkbook from "read-excel-file/node";
import { invalid, messageOf, RequestError, tooLarge } from "../../lib/errors.ts";
import { formatMegabytes, limits } from "../../lib/limits.ts";
import { type Grid, rowNaming, tableOfGrid, usualWidth } from "./grid.ts";
import { foldName, listNames, type Table } from "./table.ts";

/** Numbers and booleans keep their types, and a formula gives its saved result. */
export async function readXlsx(bytes: Buffer, wanted: string[], sheetName?: string): Promise<Table> {
  const sheets = (await readSheets(bytes)).filter(({ data }) => usualWidth(data) > 0);
  const names = listNames(sheets.map(({ sheet }) => sheet));
  const chosen = sheetName
    ? sheets.find(({ sheet }) => foldName(sheet) === foldName(sheetName))
    : (sheets.find(({ data }) => rowNaming(data, wanted) >= 0) ?? sheets[0]);
  if (!chosen)
    throw invalid(names ? `There is no sheet "${sheetName}". There are: ${names}` : "The workbook is empty");
  const table = tableOfGrid(
    chosen.data.map((cells) => cells.map(withPlainDate)),
    wanted,
  );
  if (!sheetName && sheets.length > 1) table.notes.push(`Read only the sheet "${chosen.sheet}", of ${names}`);
  return table;
}

async function readSheets(bytes: Buffer): Promise<{ sheet: string; data: Grid }[]> {
  try {
    checkUnpackedSize(bytes);
    return await readWorkbook(bytes, { trim: false });
  } catch (error) {
    if (error instanceof RequestError) throw error;
    throw invalid(`The file is a ZIP archive, but not a readable XLSX workbook: ${messageOf(error)}`);
  }
}

function checkUnpackedSize(bytes: Buffer): void {
  let size = 0;
  unzipSync(bytes, {
    filter({ originalSize }) {
      size += originalSize;
      return false;
    },
  });
  if (size > limits.requestBytes)
    throw tooLarge(`Unpacked, the workbook is over the limit of ${formatMegabytes(limits.requestBytes)}`);
}

/** A sheet's dates have no time zone. */
const withPlainDate = (cell: unknown): unknown =>
  cell instanceof Date ? cell.toISOString().replace(/(T00:00:00\.000|\.000)?Z$/, "") : cell;
