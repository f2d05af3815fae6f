import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { builtFile } from "../lib/built-file.ts";
import type { Command, Runtime } from "./types.ts";

export function javascriptRuntime(memoryLimitMb: number): Runtime {
  return {
    command: async () => denoCommand("javascript", memoryLimitMb, []),
    versions: async () => ({ deno: await packageVersion("deno") }),
  };
}

/** Runs a worker from `harness/` with no permission but to read the given files, which are its arguments. */
export function denoCommand(worker: string, memoryLimitMb: number, files: string[]): Command {
  const workerFile = builtFile(`sandbox/${worker}.mjs`);
  // Deno's list cannot hold a comma, so such a path is covered by a parent, until the worker locks down.
  const readable = [workerFile, ...files].map((path) => path.replace(/[^/\\]*,.*/, ""));
  // Deno's caches and web storage need no permission, so they are given a place that cannot exist.
  const nowhere = join(workerFile, "nowhere");
  return {
    file: denoBinary(),
    args: [
      "run",
      ...["--no-config", "--no-lock", "--no-npm", "--no-remote", "--no-prompt", "--deny-import"],
      `--allow-read=${readable.join(",")}`,
      `--v8-flags=--max-old-space-size=${memoryLimitMb}`,
      builtFile("sandbox/watchdog.mjs"),
      ...[workerFile, String(memoryLimitMb), ...files],
    ],
    environment: {
      DENO_DIR: nowhere,
      TMPDIR: nowhere,
      // Or Deno would look up the user's home directory, and read the npm settings in it.
      HOME: `${workerFile}.no-home`,
      DENO_NO_UPDATE_CHECK: "1",
      DENO_NO_PACKAGE_JSON: "1",
      NO_COLOR: "1",
      TZ: "UTC",
    },
  };
}

export function packageDirectory(name: string): string {
  return dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));
}

export async function packageVersion(name: string): Promise<string> {
  return JSON.parse(await readFile(join(packageDirectory(name), "package.json"), "utf8")).version;
}

/** From the platform's package, because the install script that would copy it into `deno` is not run. */
function denoBinary(): string {
  const { platform, arch } = process;
  const name = `@deno/${platform}-${arch}${platform === "linux" ? "-glibc" : ""}`;
  try {
    const manifest = createRequire(join(packageDirectory("deno"), "package.json")).resolve(
      `${name}/package.json`,
    );
    return join(dirname(manifest), platform === "win32" ? "deno.exe" : "deno");
  } catch {
    throw new Error(
      `Code evaluators need the npm package ${name}. Install Plumbline with its optional dependencies.`,
    );
  }
}
