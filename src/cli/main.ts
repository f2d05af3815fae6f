#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { messageOf } from "../lib/errors.ts";
import { addCompareCommand } from "./compare.ts";
import { addGateCommand } from "./gate.ts";
import { addPairwiseCommand } from "./pairwise.ts";
import { addServeCommand } from "./serve.ts";
import { addSignInCommand } from "./sign-in.ts";
import { addTracesCommand } from "./traces.ts";

const errorExitCode = 2;

const program = new Command("plumbline")
  .description("Self-hosted tracing and evaluation for LLM applications")
  .version(version)
  .showHelpAfterError("Add --help to see the options.")
  .exitOverride();

addServeCommand(program);
addSignInCommand(program);
addCompareCommand(program);
addGateCommand(program);
addPairwiseCommand(program);
addTracesCommand(program);

// A reader such as `head` may close the pipe before we finish.
process.stdout.on("error", () => process.exit());

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : errorExitCode);
  console.error(`error: ${messageOf(error)}`);
  process.exit(errorExitCode);
}
