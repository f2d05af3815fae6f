import type { Command } from "commander";
import { RequestError } from "../../client/client.ts";
import { messageOf } from "../../lib/errors.ts";
import { answers } from "../command.ts";
import { connect } from "../connection.ts";
import { parseNumber, parseRate } from "../options.ts";
import { jsonOption } from "../output.ts";
import { runScripted } from "./scripted.ts";
import type { NewOptions } from "./steps.ts";
import { describeInspection } from "./text.ts";

const isInfrastructure = (error: unknown): boolean =>
  error instanceof RequestError
    ? error.status >= 500 || [401, 403, 429].includes(error.status)
    : messageOf(error).startsWith("Cannot reach");

async function createGuided(options: NewOptions): Promise<void> {
  const isInteractive =
    process.stdin.isTTY &&
    process.stdout.isTTY &&
    !(options.yes || options.json || options.plan || options.choose || options.savePlan);
  try {
    await (isInteractive ? (await import("./interactive.ts")).runInteractive : runScripted)(
      connect(),
      options,
    );
  } catch (error) {
    throw isInfrastructure(error)
      ? new Error(`Infrastructure error, not the evaluator's: ${messageOf(error)}`)
      : error;
  }
}

export function addInspectCommand(program: Command): void {
  answers(
    program
      .command("inspect <project>")
      .description("show the fields that a project's recent traces have")
      .option("--limit <count>", "how many traces to read", parseNumber),
    (client, { limit }: { limit?: number }, project) => client.builder.inspect({ project, limit }),
    describeInspection,
  );
}

export function addGuidedCommands(evaluators: Command): void {
  evaluators
    .command("new")
    .description(
      "go from a project's traces to a tested online evaluator; asks at a terminal, and takes flags in a script",
    )
    .option("--project <name>", "the tracing project")
    .option("--purpose <text>", "what the app is for")
    .option("--quality <text>", "which quality matters most")
    .option("--never <text>", "what must never happen; put exact phrases in double quotes")
    .option("--prefix <text>", "put before the names of the evaluator, its prompt and its rule")
    .option("--model <provider:model>", "propose judges too, with a rubric that this model tailors")
    .option("--choose <proposal>", "its number or name; the recommended one unless given")
    .option("--save-plan <file>", "write the configuration there, to edit")
    .option("--plan <file>", "use this configuration in place of a proposal")
    .option(
      "--test-traces <count>",
      "how many past traces to test on; 0 for the edge cases only",
      parseNumber,
      10,
    )
    .option("--rate <share>", "the sampling rate, which has no default", parseRate)
    .option("--cap <dollars>", "the most to spend in a week", parseNumber)
    .option("--yes", "approve: create it and attach it")
    .option(...jsonOption)
    .action(createGuided);

  answers(
    evaluators
      .command("discard <evaluator>")
      .description("remove for good what `new` made: the evaluator, its prompt, its rule and its scores")
      .requiredOption("--project <name>", "the project that it was made for"),
    async (client, { project }: { project: string }, evaluator) =>
      client.builder.discard({
        project,
        evaluator,
        hash: (await client.builder.review({ project, evaluator })).hash,
      }),
    () => "Discarded.",
  );
}
