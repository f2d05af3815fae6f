import { invalid, tooLarge } from "../../lib/errors.ts";
import { limits } from "../../lib/limits.ts";

export interface Row {
  /** Where a person finds it: "row 7", "line 7" or "item 7". */
  place: string;
  /** By column, as JSON text, so that no number loses a digit. */
  cells: Map<string, string>;
}

/** A file of any format, once it is read. */
export interface Table {
  columns: string[];
  rows: Row[];
  /** What was skipped or assumed. */
  notes: string[];
}

/** Column names match whatever their letter case and the spaces around them. */
export const foldName = (name: string): string => name.normalize("NFKC").trim().toLowerCase();

export const listNames = (names: string[]): string => names.map((name) => `"${name}"`).join(", ");

export function checkRowCount(count: number): void {
  if (count <= limits.importRows) return;
  throw tooLarge(
    `The file is over the limit of ${limits.importRows.toLocaleString("en-US")} rows. Import it in parts.`,
  );
}

export function checkCellCount(count: number): void {
  if (count <= limits.importCells) return;
  throw tooLarge(
    `The table is over the limit of ${limits.importCells.toLocaleString("en-US")} cells, empty ones included. Delete what lies outside it, or import it in parts.`,
  );
}

export function checkColumnCount(count: number): void {
  if (count > limits.importColumns)
    throw invalid(`The file is over the limit of ${limits.importColumns.toLocaleString("en-US")} columns`);
}
