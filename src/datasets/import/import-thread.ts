/** Reads a large file on a thread of its own, so that requests do not wait for it. */
import { parentPort, workerData } from "node:worker_threads";
import { RequestError } from "../../lib/errors.ts";
import { read } from "./readings.ts";

try {
  parentPort?.postMessage({ reading: await read(workerData) });
} catch (error) {
  if (!(error instanceof RequestError)) throw error;
  parentPort?.postMessage({ refusal: [error.status, error.message] });
}
