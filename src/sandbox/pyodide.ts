import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { buffer, text } from "node:stream/consumers";
import { builtFile } from "../lib/built-file.ts";
import { bootTimeLimitMs, spawnCommand } from "./child.ts";
import { denoCommand, packageDirectory, packageVersion } from "./deno.ts";
import type { Runtime } from "./types.ts";
import { writeWholeFile } from "./whole-file.ts";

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
  const fingerprint = createHash("sha256")
    .update(await packageVersion("pyodide"))
    .update(await readFile(builtFile("sandbox/harness.py")))
    .digest("hex");
  const path = join(cacheDirectory, `python-${fingerprint.slice(0, 16)}.snapshot`);
  if (existsSync(path)) return path;

  await mkdir(cacheDirectory, { recursive: true });
  for (const name of await readdir(cacheDirectory)) {
    const isOutdated = /^python-\w+\.snapshot/.test(name) && !name.startsWith(basename(path));
    if (isOutdated) await rm(join(cacheDirectory, name), { force: true });
  }
  await writeWholeFile(path, await takeSnapshot());
  return path;
}

async function takeSnapshot(): Promise<Buffer> {
  const files = [packageDirectory("pyodide"), builtFile("sandbox/harness.py")];
  const child = spawnCommand(denoCommand("python-snapshot", snapshotMemoryMb, files));
  const deadline = setTimeout(() => child.kill("SIGKILL"), bootTimeLimitMs);
  const [snapshot, errors, [exitCode]] = await Promise.all([
    buffer(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]).finally(() => clearTimeout(deadline));
  if (exitCode !== 0) throw new Error(`Python did not start: ${errors.slice(0, 300)}`);
  return snapshot;
}
