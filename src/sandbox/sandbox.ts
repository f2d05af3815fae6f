import { totalmem } from "node:os";
import { resolve } from "node:path";
import { javascriptRuntime } from "./deno.ts";
import { Pool } from "./pool.ts";
import { requestLine } from "./protocol.ts";
import { pyodideRuntime } from "./pyodide.ts";
import { scientificRuntime } from "./scientific/bubblewrap.ts";
import { importsScientificPackage } from "./scientific/imports.ts";
import type { CodeResult, Program, Runtime } from "./types.ts";

export { installScientificPackages } from "./scientific/install.ts";
export type { CodeResult, Program };

export interface CallOptions {
  /** The function names to look for, in order. */
  entryPoints?: string[];
}

export interface Sandbox {
  /** Each argument is JSON text. Never rejects. Calls that are made close together travel as one batch. */
  call(program: Program, args: string[], options?: CallOptions): Promise<CodeResult>;
  /** Loads the program; null if it compiles and defines an entry point, else a reason with its line. */
  check(program: Program, options?: CallOptions): Promise<string | null>;
  /** The versions of the runtime and packages that would run the program. Starts no child. */
  runtimeVersions(program: Program): Promise<Record<string, string>>;
  close(): Promise<void>;
}

export interface SandboxOptions {
  cacheDirectory: string;
  /** For each row. */
  timeLimitMs?: number;
  /** For each child, its runtime included. */
  memoryLimitMb?: number;
  maxChildren?: number;
}

const defaultEntryPoints = ["perform_eval", "performEval"];

export function createSandbox(options: SandboxOptions): Sandbox {
  const { timeLimitMs = 30_000, memoryLimitMb = 512, maxChildren = childrenThatFit(memoryLimitMb) } = options;
  const cacheDirectory = resolve(options.cacheDirectory);
  const javascript = javascriptRuntime(memoryLimitMb);
  const python = pyodideRuntime(cacheDirectory, memoryLimitMb);
  const scientific = scientificRuntime(cacheDirectory, memoryLimitMb);
  const pool = new Pool(maxChildren, { timeLimitMs, memoryLimitMb }, runtimeFor);

  function runtimeFor(program: Program): Runtime {
    if (program.language === "javascript") return javascript;
    return importsScientificPackage(program.code) ? scientific : python;
  }

  function run(program: Program, args: string[] | null, call: CallOptions = {}): Promise<CodeResult> {
    return pool.run(program, requestLine(call.entryPoints ?? defaultEntryPoints, args));
  }

  return {
    call: run,
    async check(program, call) {
      const result = await run(program, null, call);
      return result.ok ? null : result.reason;
    },
    runtimeVersions: (program) => runtimeFor(program).versions(),
    close: () => pool.close(),
  };
}

/** As many as could all reach their limit within half of the machine's, or the container's, memory. */
function childrenThatFit(memoryLimitMb: number): number {
  const memoryMb = Math.min(totalmem(), process.constrainedMemory() || totalmem()) / 2 ** 20;
  return Math.max(2, Math.min(16, Math.floor(memoryMb / 2 / memoryLimitMb)));
}
