import type { Scope } from "../../access/context.ts";
import { invalid } from "../../lib/errors.ts";
import { clip } from "../../lib/text.ts";
import { contractOf } from "../contract.ts";
import { type Destination, openDestination } from "../destination.ts";
import { examplesById } from "../read-examples.ts";
import type { Dataset } from "../tables.ts";
import type { ExampleChange } from "../write-examples.ts";
import { type Mapping, mapRows, namesIn } from "./mapping.ts";
import type { FileOptions } from "./read-file.ts";
import type { Table } from "./table.ts";
import { holdsWholeExamples, settingsIn, toWholeExample, unreadColumns } from "./whole-examples.ts";

export interface ImportPreview {
  columns: string[];
  rowCount: number;
  /** The first few, with a short text for each column. */
  rows: string[][];
  /** The rows have `inputs` and `outputs` already, and need no mapping. */
  holdsExamples: boolean;
  notes: string[];
}

export interface Imported {
  id: string;
  name: string;
  examples: number;
  notes: string[];
}

async function readTable(bytes: Buffer, options: FileOptions & Mapping): Promise<Table> {
  // Loaded on first use, which spares every start.
  const { readFile } = await import("./read-file.ts");
  const table = await readFile(bytes, options, namesIn(options));
  if (table.rows.length === 0) throw invalid("The file has no rows to import");
  return table;
}

const previewRows = 5;

export async function previewFile(bytes: Buffer, options: FileOptions & Mapping): Promise<ImportPreview> {
  const table = await readTable(bytes, options);
  const { columns, rows, notes } = table;
  const shown = (cell = '""'): string => clip(cell[0] === '"' ? JSON.parse(cell) : cell, 200);
  return {
    columns,
    rowCount: rows.length,
    rows: rows.slice(0, previewRows).map(({ cells }) => columns.map((name) => shown(cells.get(name)))),
    holdsExamples: holdsWholeExamples(table),
    notes,
  };
}

/** All or nothing: a refused file leaves no example and no dataset behind. */
export async function importFile(
  scope: Scope,
  bytes: Buffer,
  options: FileOptions & Mapping,
  destination: Destination,
): Promise<Imported> {
  const table = await readTable(bytes, options);
  const isWhole = holdsWholeExamples(table) && options.inputs.every((name) => name === "inputs");
  const examples = isWhole ? table.rows.map(toWholeExample) : mapRows(table, options);
  const { dataset, add } = await openDestination(scope, destination, isWhole ? settingsIn(table) : {});
  const check = await contractOf(dataset);
  for (const [index, { inputs = "{}", outputs = null }] of examples.entries())
    check({ id: `in ${table.rows[index]?.place}`, inputs, outputs });
  await add(await withFreeIds(scope, dataset, examples));
  const notes = table.notes.concat(isWhole ? unreadColumns(table) : []);
  return { id: dataset.id, name: dataset.name, examples: examples.length, notes };
}

/** An example keeps its id, unless another dataset here has it. */
async function withFreeIds(
  scope: Scope,
  dataset: Dataset,
  examples: ExampleChange[],
): Promise<ExampleChange[]> {
  const ids = examples.flatMap(({ id }) => id ?? []);
  const stored = await examplesById(scope.db.read, scope.workspace, ids);
  return examples.map((example) => {
    const owner = stored.get(example.id ?? "")?.dataset ?? dataset.serial;
    return owner === dataset.serial ? example : { ...example, id: undefined };
  });
}
