import { distinct } from "../../lib/collections.ts";
import { second } from "../../lib/time.ts";
import type { Output } from "../frame/api.ts";
import { formatCost, formatDuration, formatNumber, formatPercent } from "../ui/format.ts";

export type Experiment = Output<"experiments.get">;
export type Listed = Output<"experiments.list">["experiments"][number];
export type Comparison = Output<"experiments.compare">;
export type ComparedMetric = Comparison["metrics"][number];
export type ResultRow = Output<"experiments.rows">["rows"][number];
export type Cell = ResultRow["cells"][number];
export type Metric = Pick<ComparedMetric, "name" | "key" | "source" | "direction">;

/** The experiments on the page, baseline first and candidate last. */
export interface Lineup {
  experiments: [Experiment, ...Experiment[]];
  /** Absent for one experiment. */
  comparison: Comparison | undefined;
}

type Format = (value: number) => string;

export const formatSeconds: Format = (seconds) => formatDuration(seconds * second);

const resourceFormats: Record<string, Format> = {
  latency: formatSeconds,
  cost: (dollars) => formatCost(dollars),
  errors: formatPercent,
};

export const formatOf = ({ key, source }: Metric): Format =>
  (source === null && resourceFormats[key]) || formatNumber;

export const signedFormatOf =
  (metric: Metric): Format =>
  (value) =>
    `${value > 0 ? "+" : value < 0 ? "−" : ""}${formatOf(metric)(Math.abs(value))}`;

/** Undefined unless the metric says which way is better. */
export function toneOf({ direction }: Metric, change: number): "good" | "bad" | undefined {
  if (direction === null || change === 0) return undefined;
  return change > 0 === (direction === "higher") ? "good" : "bad";
}

export const valueIn = (cell: Cell | undefined, { name }: Metric): number | null =>
  cell?.values.find((one) => one.name === name)?.value ?? null;

export const colourOf = (position: number): string => `var(--series-${(position % 6) + 1})`;

export const refreshWhilePartial = (
  ...experiments: (Pick<Experiment, "progress"> | undefined)[]
): number | false => experiments.some((one) => one && !one.progress.isComplete) && 3000;

export const metricNamed = ({ metrics }: Listed, name: string): Listed["metrics"][number] | undefined =>
  metrics.find((metric) => metric.name === name);

/** Those that have a mean in any of the experiments. */
export const scoreNames = (experiments: Listed[]): string[] =>
  distinct(
    experiments.flatMap(({ metrics }) => metrics.map(({ name, mean }) => (mean === null ? null : name))),
  );

export const costOfThousand = ({ costUsd: { mean } }: Listed): number | null => mean && 1000 * mean;
