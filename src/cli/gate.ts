import { writeFile } from "node:fs/promises";
import { type Command, InvalidArgumentError, Option } from "commander";
import { awaitScores, waitOption } from "./compare.ts";
import { connect } from "./connection.ts";
import { type GateReport, toJunit, toMarkdown } from "./gate-report.ts";
import { parseNumber } from "./options.ts";
import { jsonOption, type OutputOptions, print } from "./output.ts";

type Kind = GateReport["checks"][number]["kind"];
type Wanted = { metric: string; limit?: number };

type GateOptions = OutputOptions &
  Partial<Record<Kind, Wanted[]>> & { tolerance: number; wait: number; markdown?: string; junit?: string };

const exitCodes = { pass: 0, fail: 1, inconclusive: 3 };
const kinds: Kind[] = ["noDrop", "noRise", "min", "max"];

function requirementOption(flags: string, description: string): Option {
  const option = new Option(flags, description).argParser((text, earlier: Wanted[] = []) => {
    const [, metric = text, limit] = /^(.+)=([^=]*)$/s.exec(text) ?? [];
    if (limit === undefined && flags.includes("=")) throw new InvalidArgumentError("Expected KEY=NUMBER.");
    return [...earlier, { metric, limit: limit === undefined ? undefined : parseNumber(limit) }];
  });
  // Commander would read --no-drop as turning off a --drop.
  option.negate = false;
  return option;
}

export function addGateCommand(program: Command): void {
  program
    .command("gate <baseline> <candidate>")
    .description("decide whether a candidate may ship: exits 0 for pass, 1 for fail, 3 for inconclusive")
    .addOption(
      requirementOption("--no-drop <key>", "a score that must not fall. KEY=0.05 gives it its own tolerance"),
    )
    .addOption(
      requirementOption("--no-rise <key>", 'a score, or "cost", "latency" or "errors", that must not rise'),
    )
    .option("--tolerance <change>", "how much worse is acceptable, in each metric's units", parseNumber, 0.02)
    .addOption(requirementOption("--min <key=number>", "the least that the candidate's mean may be"))
    .addOption(
      requirementOption(
        "--max <key=number>",
        "the most, as in latency=2.5 (seconds) or cost=0.004 (dollars a run)",
      ),
    )
    .option("--markdown <file>", "also write the Markdown report to this file")
    .option("--junit <file>", "write a JUnit report to this file")
    .option(...waitOption, 600)
    .option(...jsonOption)
    .action(async (baseline: string, candidate: string, options: GateOptions) => {
      const requirements = kinds.flatMap((kind) =>
        (options[kind] ?? []).map(({ metric, limit = options.tolerance }) => ({ kind, metric, limit })),
      );
      if (requirements.length === 0)
        throw new Error("Say what to check: --no-drop, --no-rise, --min or --max");
      const client = connect();
      await awaitScores(client, [baseline, candidate], options.wait);
      const report = await client.experiments.gate({ baseline, candidate, requirements });
      if (options.markdown) await writeFile(options.markdown, `${toMarkdown(report)}\n`);
      if (options.junit) await writeFile(options.junit, toJunit(report));
      process.exitCode = exitCodes[report.result];
      print(report, options, toMarkdown);
    });
}
