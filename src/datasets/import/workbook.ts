import { strFromU8, unzipSync } from "fflate";
import readWorkbook from "read-excel-file/node";
import { invalid, messageOf, RequestError, tooLarge } from "../../lib/errors.ts";
import { formatMegabytes, limits } from "../../lib/limits.ts";
import { type Grid, rowNaming, tableOfGrid, usualWidth } from "./grid.ts";
import { checkCellCount, foldName, listNames, type Table } from "./table.ts";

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
    checkSize(bytes);
    return await readWorkbook(bytes, { trim: false });
  } catch (error) {
    if (error instanceof RequestError) throw error;
    throw invalid(`The file is a ZIP archive, but not a readable XLSX workbook: ${messageOf(error)}`);
  }
}

/** The reader fills in every cell up to the furthest, so one stray cell in a small file could take all memory. */
function checkSize(bytes: Buffer): void {
  let [size, cells] = [0, 0];
  const parts = unzipSync(bytes, {
    filter({ name, originalSize }) {
      size += originalSize;
      if (size <= limits.requestBytes) return name.endsWith(".xml");
      throw tooLarge(`Unpacked, the workbook is over the limit of ${formatMegabytes(limits.requestBytes)}`);
    },
  });
  for (const part of Object.values(parts)) {
    let [width, height] = [0, 0];
    for (const [, letters = "", row] of strFromU8(part).matchAll(filledCell)) {
      width = Math.max(
        width,
        [...letters].reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0),
      );
      height = Math.max(height, Number(row));
    }
    cells += width * height;
  }
  checkCellCount(cells);
}

const filledCell = /[<:]c\s[^<>]{0,200}?\br=["']([A-Z]+)(\d+)["'][^<>/]{0,200}>/g;

/** A sheet's dates have no time zone. */
const withPlainDate = (cell: unknown): unknown =>
  cell instanceof Date ? cell.toISOString().replace(/(T00:00:00\.000|\.000)?Z$/, "") : cell;
