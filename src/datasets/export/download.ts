import { Readable } from "node:stream";
import { stringify } from "csv-stringify/sync";
import { RawJson, stringifyJson } from "../../lib/json.ts";

const contentTypes = { csv: "text/csv; charset=utf-8", jsonl: "application/x-ndjson" };

export function download(name: string, extension: "csv" | "jsonl", text: AsyncIterable<string>): Response {
  const filename = encodeURIComponent(`${name.toWellFormed()}.${extension}`).replaceAll("'", "%27");
  return streamed(text, {
    "content-type": contentTypes[extension],
    "content-disposition": `attachment; filename*=UTF-8''${filename}`,
  });
}

export function streamed(text: AsyncIterable<string>, headers: Record<string, string>): Response {
  return new Response(Readable.toWeb(Readable.from(text, { objectMode: false })) as ReadableStream, {
    headers: { ...headers, "cache-control": "no-store", "x-content-type-options": "nosniff" },
  });
}

/** Stored text may span lines, but never within a string. */
export const jsonLine = (value: unknown): string => `${stringifyJson(value).replace(/[\r\n]/g, " ")}\n`;

/** Text never becomes a formula. What is missing is empty, and an object is JSON. */
export function csvLines(rows: unknown[][]): string {
  return stringify(rows, {
    escape_formulas: true,
    record_delimiter: "windows",
    quoted_match: /[\r\n;\t]/,
    cast: {
      boolean: String,
      object: (value) =>
        value instanceof RawJson ? { value: value.text, escape_formulas: false } : stringifyJson(value),
    },
  });
}

/** Without the byte order mark, Excel reads UTF-8 as a local code page. */
export const csvHeader = (names: string[]): string => `\uFEFF${csvLines([names])}`;
