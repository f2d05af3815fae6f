/** Turns a table's rows into examples. */
import { invalid } from "../../lib/errors.ts";
import { type JsonObject, parseJson } from "../../lib/json.ts";
import { checkPayloadSize } from "../../lib/payload.ts";
import type { ExampleChange } from "../write-examples.ts";
import { foldName, listNames, type Row, type Table } from "./table.ts";

/** Names of columns. Each becomes a key, spelled as it is here. */
export interface Mapping {
  inputs: string[];
  outputs: string[];
  /** Every other column, unless given. */
  metadata?: string[];
  /** Holds each example's split. */
  split?: string;
  ignore?: string[];
}

export const namesIn = ({ inputs, outputs, metadata = [], split, ignore = [] }: Mapping): string[] =>
  inputs.concat(outputs, metadata, split ?? [], ignore);

export function mapRows({ columns, rows }: Table, mapping: Mapping): ExampleChange[] {
  if (mapping.inputs.length === 0)
    throw invalid(`Say which columns are the inputs. The file has: ${listNames(columns)}`);
  const spellings = (name: string): string[] => {
    const found = columns.filter((column) => foldName(column) === foldName(name));
    if (found.length === 0)
      throw invalid(`There is no column "${name}". The file has: ${listNames(columns)}`);
    return found.sort((a, b) => Number(b === name) - Number(a === name));
  };
  const fields = (names: string[]): Field[] =>
    [...new Set(names)].map((name) => ({ key: JSON.stringify(name), columns: spellings(name) }));
  const used = new Set(namesIn(mapping).map((name) => spellings(name)[0]));
  const [inputs, outputs, splits] = [
    fields(mapping.inputs),
    fields(mapping.outputs),
    fields(mapping.split ? [mapping.split] : []),
  ];
  const others = columns.filter((column) => !used.has(column));
  const metadata = mapping.metadata
    ? fields(mapping.metadata)
    : others.map((column) => ({ key: JSON.stringify(column), columns: [column] }));

  return rows.map((row) => {
    if (inputs.every((field) => isBlank(cellOf(row, field))))
      throw invalid(
        `The example in ${row.place} has none of the inputs ${listNames(mapping.inputs)}. Fill it in, or delete it.`,
      );
    const split = splits[0] && cellOf(row, splits[0]);
    return {
      inputs: objectText(row, inputs),
      // Without a reference, an example is not one whose right answer is "".
      outputs: outputs.every((field) => isBlank(cellOf(row, field))) ? null : objectText(row, outputs),
      metadata: metadata.length > 0 ? (parseJson(objectText(row, metadata)) as JsonObject) : undefined,
      splits: isBlank(split)
        ? undefined
        : [parseJson(split as string)].flat().map((name) => `${name}`.trim()),
    };
  });
}

interface Field {
  /** As JSON. */
  key: string;
  columns: string[];
}

const isBlank = (cell: string | undefined): boolean => cell === undefined || /^(null|" *")$/.test(cell);

const cellOf = ({ cells }: Row, { columns }: Field): string | undefined =>
  cells.get(columns.find((column) => cells.has(column)) as string);

function objectText(row: Row, fields: Field[]): string {
  const members = fields.flatMap((field) => {
    const cell = cellOf(row, field);
    return cell === undefined ? [] : `${field.key}:${cell}`;
  });
  const text = `{${members.join(",")}}`;
  checkPayloadSize(Buffer.byteLength(text), `The example in ${row.place}`);
  return text;
}
