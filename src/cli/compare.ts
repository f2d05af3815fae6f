import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import type { Client, OutputOf } from "../client/client.ts";
import { connect } from "./connection.ts";
import { figure, probability, range, signed } from "./figures.ts";
import { parseNumber } from "./options.ts";
import { jsonOption, type OutputOptions, print, printable, table } from "./output.ts";

export type Comparison = OutputOf<Client["experiments"]["compare"]>;
type Metric = Comparison["metrics"][number];

export const waitOption = [
  "--wait <seconds>",
  "how long to wait for scores that are still to come",
  parseNumber,
] as const;

/** Scores that the server is still working on would otherwise count as missing. */
export async function awaitScores(client: Client, experiments: string[], seconds: number): Promise<void> {
  const deadline = Date.now() + seconds * 1000;
  for (let pause = 100; Date.now() < deadline; pause = Math.min(2 * pause, 1000)) {
    const { pending } = await client.experiments.pending({ experiments });
    if (pending === 0) return;
    if (pause === 800) console.error(`Waiting for ${pending} scores…`);
    await sleep(pause);
  }
}

const units: Record<string, string> = { latency: "latency (s)", cost: "cost ($)", errors: "error rate" };

export const comparisonHead = [
  "Metric",
  "n",
  "Baseline",
  "Candidate",
  "Difference",
  "95% interval",
  "Adjusted p",
  "Verdict",
];

export function comparisonRows({ metrics, resources }: Comparison): string[][] {
  const row = (label: string, metric: Metric): string[] => [
    label,
    String(metric.n),
    figure(metric.baseline),
    figure(metric.candidate),
    signed(metric.difference),
    range(metric.low, metric.high),
    probability(metric.adjustedP),
    metric.judgement ? `${metric.verdict}, ${metric.judgement}` : metric.verdict,
  ];
  return [
    ...metrics.map((metric) => row(metric.slice === null ? metric.name : `  ${metric.slice}`, metric)),
    ...resources.filter(({ n }) => n > 0).map((metric) => row(units[metric.key] ?? metric.key, metric)),
  ];
}

export function describeComparison(comparison: Comparison): string {
  const { baseline, candidate, metrics, warnings } = comparison;
  const undecided = metrics
    .filter(({ slice, verdict, n }) => slice === null && verdict === "undecided" && n > 0)
    .map(({ name, n, detectableDifference }) => {
      const power =
        detectableDifference === null
          ? ""
          : ` ${n} examples can detect a change of about ${figure(detectableDifference)}.`;
      return `Not enough evidence on "${name}", which does not mean that the two are the same.${power}`;
    });
  const notes = [
    ...(metrics.length === 0
      ? ["Neither experiment has a score. Pass evaluators to evaluate(), or attach one to the dataset."]
      : []),
    ...undecided,
    ...warnings.map((warning) => `Warning: ${warning}`),
    "Rows are paired by example. p is adjusted for the number of tests; the intervals are not.",
  ];
  return [
    printable(`Baseline:  ${baseline.name}\nCandidate: ${candidate.name}`),
    table(comparisonHead, comparisonRows(comparison)),
    printable(notes.join("\n")),
  ].join("\n\n");
}

export function addCompareCommand(program: Command): void {
  program
    .command("compare <baseline> <candidate>")
    .description("compare two experiments, example by example")
    .option("--by <key>", 'also compare each value of this metadata key, or each "split"')
    .option(...waitOption, 10)
    .option(...jsonOption)
    .action(
      async (baseline: string, candidate: string, options: OutputOptions & { by?: string; wait: number }) => {
        const client = connect();
        await awaitScores(client, [baseline, candidate], options.wait);
        print(
          await client.experiments.compare({ baseline, candidate, by: options.by }),
          options,
          describeComparison,
        );
      },
    );
}
