/**
 * The main thread of every Deno child. Evaluator code runs on a worker thread, from where it can neither block
 * nor reach these checks.
 */
import { pathToFileURL } from "node:url";
import { outOfMemoryExitCode } from "../protocol.ts";
import { deno } from "./deno-api.ts";

const [workerFile = "", memoryLimitMb] = deno.args;
const server = deno.ppid;

setInterval(() => {
  if (deno.ppid !== server) deno.exit(1);
  // Resident memory covers the heap, array buffers and WebAssembly alike.
  if (deno.memoryUsage().rss > Number(memoryLimitMb) * 2 ** 20) deno.exit(outOfMemoryExitCode);
}, 25);

new Worker(pathToFileURL(workerFile), { type: "module" }).onmessage = ({ data: exitCode }) =>
  deno.exit(exitCode);
