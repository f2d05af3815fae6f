/** Runs one JavaScript evaluator's rows. The exchange is described in `protocol.ts`. */
import { format } from "node:util";
import type { Reply, Request } from "../protocol.ts";
import { deno, writeAll } from "./deno-api.ts";
import { parseWithBigInts, stringifyWithBigInts } from "./javascript-json.ts";
import { describe, type FindFunction, load } from "./javascript-program.ts";
import { lockDown } from "./lock-down.ts";

const marker = deno.args.at(-1);
const encoder = new TextEncoder();

function write(text: string): void {
  writeAll(encoder.encode(text));
}

function* readLines(): Generator<string> {
  const buffer = new Uint8Array(1 << 16);
  const decoder = new TextDecoder();
  let partial = "";
  for (let size = deno.stdin.readSync(buffer); size; size = deno.stdin.readSync(buffer)) {
    const lines = decoder.decode(buffer.subarray(0, size), { stream: true }).split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? "";
    yield* lines;
  }
}

async function answer(find: FindFunction, line: string): Promise<Reply> {
  const [entryPoints, args] = parseWithBigInts(line) as Request;
  const entryPoint = entryPoints.map(find).find(Boolean);
  if (!entryPoint)
    return { error: `The code must define a function named ${entryPoints.join(" or ")}`, traceback: "" };
  if (!args) return { value: null };
  while (args.length < entryPoint.length) args.push(null);
  return { value: await entryPoint(...args) };
}

// Standard error is not ordered with the replies, so nothing there could be traced to its row.
console.error = console.warn = (...values: unknown[]) => write(`${format(...values)}\n`);
// An error in work that a row left behind must not fail a later row.
for (const type of ["error", "unhandledrejection"]) addEventListener(type, (event) => event.preventDefault());
lockDown();

const lines = readLines();
write(`${marker}{}\n`);
const find = load(JSON.parse(lines.next().value));
write(`${marker}{}\n`);
for (const line of lines) {
  const reply = await answer(find, line)
    .then(stringifyWithBigInts)
    .catch((error) => JSON.stringify(describe(error)));
  write(`${marker}${reply}\n`);
}
postMessage(0);
