import { createReadStream } from "node:fs";
import { send } from "../client/client.ts";
import { type Query, queryString } from "../client/query-string.ts";
import type { ImportResult } from "../ingest/import-traces.ts";
import { messageOf } from "../lib/errors.ts";
import { readJson } from "../lib/json.ts";
import { splitJson } from "../lib/json-members.ts";
import { formatMegabytes, limits, megabyte } from "../lib/limits.ts";
import { counted } from "../lib/text.ts";
import { connection } from "./connection.ts";
import { download, save } from "./download.ts";
import { startProgress } from "./progress.ts";

/** Returns the number of runs. */
export async function exportTraces(selection: Query, file: string | undefined): Promise<number> {
  const chunks = await download(`/traces/export?${queryString(selection)}`);
  const progress = startProgress();
  let runs = 0;
  async function* counting(): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) runs++;
      progress.update(`Exported ${counted(runs, "run")}…`);
      yield chunk;
    }
  }
  try {
    await save(counting(), file);
    return runs;
  } catch (error) {
    throw new Error(`The export stopped after ${counted(runs, "run")}: ${messageOf(error)}`);
  } finally {
    progress.end();
  }
}

export interface ImportTotals extends ImportResult {
  /** `rejected` lists only the first. */
  rejectedCount: number;
}

const listedRejections = 20;

export async function importTraces(file: string, project: string | undefined): Promise<ImportTotals> {
  const totals: ImportTotals = {
    runs: 0,
    alreadyStored: 0,
    feedback: 0,
    attachments: 0,
    rejected: [],
    rejectedCount: 0,
  };
  const progress = startProgress();
  let firstLine = 1;
  try {
    for await (const lines of inRequests(readLines(file))) {
      const response = await send(connection(), `/traces/import?${queryString({ project, firstLine })}`, {
        method: "POST",
        body: lines.join("\n"),
      });
      const result: ImportResult = await response.json();
      for (const count of ["runs", "alreadyStored", "feedback", "attachments"] as const)
        totals[count] += result[count];
      totals.rejected = [...totals.rejected, ...result.rejected].slice(0, listedRejections);
      totals.rejectedCount += result.rejected.length;
      firstLine += lines.length;
      progress.update(`Imported ${counted(totals.runs, "run")}…`);
    }
  } catch (error) {
    throw new Error(
      `Cannot import ${file}: ${messageOf(error)}${totals.runs > 0 ? ` (the lines before ${firstLine} were imported)` : ""}`,
    );
  } finally {
    progress.end();
  }
  if (totals.runs + totals.rejectedCount === 0) throw new Error(`${file} holds no runs`);
  return totals;
}

async function* inRequests(lines: AsyncIterable<string>): AsyncGenerator<string[]> {
  let [held, length]: [string[], number] = [[], 0];
  for await (const line of lines) {
    if (held.length > 0 && (held.length === 1000 || length + line.length > 2 * megabyte)) {
      yield held;
      [held, length] = [[], 0];
    }
    held.push(line);
    length += line.length;
  }
  yield held;
}

/** The items of a JSON array count as lines. An array is read whole, and so is bounded as a line is. */
async function* readLines(file: string): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let pending = "";
  let isArray: boolean | undefined;
  for await (const bytes of file === "-" ? process.stdin : createReadStream(file)) {
    const text = decoder.decode(bytes, { stream: true });
    if (isArray === undefined && text.trim()) isArray = text.trimStart().startsWith("[");
    const [first = "", ...others] = isArray ? [text] : text.split(/\n|\r(?!\n|$)/);
    pending += first;
    if (pending.length > limits.requestBytes)
      throw new Error(
        `a line or an array is over the limit of ${formatMegabytes(limits.requestBytes)}. Write one run on each line`,
      );
    for (const line of others) {
      yield pending;
      pending = line;
    }
  }
  pending += decoder.decode();
  yield* isArray ? splitJson(readJson(pending).text).map((item) => item.replace(/[\r\n]/g, " ")) : [pending];
}
