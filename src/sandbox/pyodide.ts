import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { buffer, text } from "node:stream/consumers";
import { builtFile } from "../lib/built-file.ts";
import { spawnCommand } from "./child.ts";
import { denoCommand, packageDirectory, packageVersion } from "./deno.ts";
import type { Runtime } from "./types.ts";

const snapshotMemoryMb = 2048;

/** Python compiled to WebAssembly, inside Deno. It starts from a snapshot of memory that holds no user's code. */
export function pyodideRuntime(cacheDirectory: string, memoryLimitMb: number): Runtime {
  let preparing: Promise<string> | undefined;
  return {
    async command() {
      preparing ??= prepareSnapshot(cacheDirectory).finally(() => {
        preparing = undefined;
      });
      return denoCommand("python", memoryLimitMb, [packageDirectory("pyodide"), await preparing]);
    },
    async versions() {
      const lock = JSON.parse(await readFile(join(packageDirectory("pyodide"), "pyodide-lock.json"), "utf8"));
      return {
        deno: await packageVersion("deno"),
        pyodide: await packageVersion("pyodide"),
        python: lock.info.python,
      };
    },
  };
}

async function prepareSnapshot(cacheDirectory: string): Promise<string> {
  const harness = builtFile("sandbox/harness.py");
  const fingerprint = createHash("sha256")
    .update(await packageVersion("pyodide"))
    .update(await readFile(harness))
    .digest("hex");
  const path = join(cacheDirectory, `python-${fingerprint.slice(0, 16)}.snapshot`);
  if (existsSync(path)) return path;

  await mkdir(dirname(path), { recursive: true });
  const child = spawnCommand(
    denoCommand("python-snapshot", snapshotMemoryMb, [packageDirectory("pyodide"), harness]),
  );
  const [snapshot, errors, [exitCode]] = await Promise.all([
    buffer(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  if (exitCode !== 0) throw new Error(`Python did not start: ${errors.slice(0, 300)}`);
  // Whole or absent, whatever happens to this process or another that shares the directory.
  const draft = `${path}.${randomUUID()}`;
  await writeFile(draft, snapshot, { mode: 0o600, flush: true });
  await rename(draft, path);
  return path;
}
