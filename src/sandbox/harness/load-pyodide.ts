import { pathToFileURL } from "node:url";
import type { loadPyodide, PyodideAPI } from "pyodide";

export async function startPyodide(
  directory: string,
  options: Parameters<typeof loadPyodide>[0],
): Promise<PyodideAPI> {
  // Without a `require`, Pyodide imports its networking package from npm.
  Object.assign(globalThis, {
    require(name: string): never {
      throw new Error(`${name} is not available in the sandbox`);
    },
  });
  const pyodide: { loadPyodide: typeof loadPyodide } = await import(
    pathToFileURL(`${directory}/pyodide.mjs`).href
  );
  return pyodide.loadPyodide({ indexURL: directory, ...options });
}
