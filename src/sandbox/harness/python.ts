/** Restores Python from its snapshot and hands standard input and output to `harness.py`. */
import { deno, writeAll } from "./deno-api.ts";
import { startPyodide } from "./load-pyodide.ts";
import { lockDown } from "./lock-down.ts";

const [directory = "", snapshotFile = "", marker] = deno.args.slice(2);
const pyodide = await startPyodide(directory, { _loadSnapshot: deno.readFileSync(snapshotFile) });
// The first draw makes Pyodide import its source of randomness, which it could not do later.
pyodide.runPython("import os; os.urandom(1)");
lockDown();
pyodide.setStdin({ read: (buffer: Uint8Array) => deno.stdin.readSync(buffer) ?? 0 });
pyodide.setStdout({ write: writeAll });
pyodide.setStderr({ write: writeAll });
// Run this way, Python may block on `asyncio.run`.
postMessage(await pyodide.runPythonAsync(`serve(${JSON.stringify(marker)})`));
