import nodeModule from "node:module";
import { deno } from "./deno-api.ts";

const { registerHooks } = nodeModule as unknown as {
  registerHooks(hooks: { resolve(name: string): never }): void;
};

/**
 * Call before any evaluator code runs. Deno's permissions are the wall, and this gives up the last of them. It
 * also hides the system's APIs, because a few need no permission: signalling one's own process, which can
 * suspend the watchdog or open a debugger, and SQLite's temporary files.
 */
export function lockDown(): void {
  deno.permissions.revokeSync({ name: "read" });
  registerHooks({
    resolve(name) {
      throw new Error(`Evaluators cannot import ${name}`);
    },
  });
  for (const name of ["Deno", "process", "Worker", "caches"]) Reflect.deleteProperty(globalThis, name);
}
