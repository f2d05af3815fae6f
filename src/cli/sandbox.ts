import type { Command } from "commander";
import { cacheDirectory } from "../lib/data-directory.ts";

export function addSandboxCommand(program: Command): void {
  program
    .command("sandbox")
    .description("set up the sandbox on this machine")
    .command("install")
    .description("install numpy, pandas, scipy, scikit-learn and jsonschema for code evaluators")
    .action(async () => {
      const { installScientificPackages } = await import("../sandbox/sandbox.ts");
      await installScientificPackages(cacheDirectory(), console.log);
    });
}
