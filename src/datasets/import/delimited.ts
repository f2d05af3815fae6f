import { CsvError, type Options, parse } from "csv-parse/sync";
import { invalid } from "../../lib/errors.ts";
import { limits } from "../../lib/limits.ts";
import { type Grid, rowNaming, sampleRows, tableOfGrid, usualWidth } from "./grid.ts";
import type { Table } from "./table.ts";

const separators = [",", ";", "\t", "|"];

const lenient = { relax_column_count: true, record_delimiter: ["\r\n", "\n", "\r"] } satisfies Options;

/** CSV and TSV. Every cell stays text, so `007` keeps its zeros. */
export function readDelimited(text: string, wanted: string[]): Table {
  const bytes = Buffer.from(text);
  const options = { ...lenient, ...chooseSeparator(bytes, wanted), to: limits.importRows + 2 };
  return tableOfGrid(parseGrid(bytes, options), wanted);
}

/** The one that reveals the wanted columns, else the one under which most rows have the same several cells. */
function chooseSeparator(bytes: Buffer, wanted: string[]): Options {
  const trials = separators.map((delimiter) => {
    const sample = {
      ...lenient,
      delimiter,
      to: sampleRows,
      relax_quotes: true,
      skip_records_with_error: true,
    };
    const grid: string[][] = parse(bytes.subarray(0, 1_000_000), sample);
    const [width, named] = [usualWidth(grid), rowNaming(grid, wanted)];
    const header = grid[named] ?? grid.find((cells) => cells.length >= width) ?? [];
    const agreeing = header.length > 1 ? grid.filter((cells) => cells.length === header.length).length : 0;
    // Typed by hand as `a, b, c`.
    const ltrim = delimiter !== "\t" && header.length > 1 && header.slice(1).every((name) => name[0] === " ");
    return { delimiter, ltrim, rank: (named >= 0 ? sampleRows : 0) + agreeing + 1 - 1 / (header.length + 1) };
  });
  const { delimiter, ltrim } = trials.reduce((best, trial) => (trial.rank > best.rank ? trial : best));
  return { delimiter, ltrim };
}

function parseGrid(bytes: Buffer, options: Options): Grid {
  try {
    return parse(bytes, options);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // A quote within plain text, as in `a 5" nail`, is harmless. One that is left open would swallow rows.
    if (error.code === "INVALID_OPENING_QUOTE") return parseGrid(bytes, { ...options, relax_quotes: true });
    throw invalid(
      `Row ${Number(error.records) + 1} has a cell that opens with a quote but does not end with one. Inside quotes, write a quote as "".`,
    );
  }
}
