import { createRequire } from "node:module";

/** The path of a file in `dist/`, whether the caller runs from the bundle or from source. */
export function builtFile(name: string): string {
  return createRequire(import.meta.url).resolve(`#dist/${name}`);
}
