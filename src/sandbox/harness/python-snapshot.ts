/** Writes out the memory of a Python that has started and imported the harness. */
import { deno, writeAll } from "./deno-api.ts";
import { startPyodide } from "./load-pyodide.ts";

const [directory = "", harnessFile = ""] = deno.args.slice(2);
const pyodide = await startPyodide(directory, { _makeSnapshot: true });
pyodide.runPython(deno.readTextFileSync(harnessFile), { filename: "harness.py" });
pyodide.runPython("preload()");
writeAll(pyodide.makeMemorySnapshot());
postMessage(0);
