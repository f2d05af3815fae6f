/** What can be watched, and how each is put in words. */
import { formatDollars } from "../lib/money.ts";
import { counted } from "../lib/text.ts";

export const metricNames = ["score", "coverage", "errors", "latency", "cost", "backlog", "cap"] as const;
export type MetricName = (typeof metricNames)[number];

export const units = ["number", "share", "seconds", "dollars", "runs"] as const;
export type Unit = (typeof units)[number];

interface Metric {
  label: string;
  unit: Unit;
  /** What it is measured on, beside the project. */
  needs?: "key" | "rule";
  /** It is a mean or a percentile: it needs enough values, and can drift. */
  isTypical?: true;
}

export const metrics: Record<MetricName, Metric> = {
  score: { label: "Mean score", unit: "number", needs: "key", isTypical: true },
  coverage: { label: "Coverage", unit: "share", needs: "key", isTypical: true },
  errors: { label: "Error rate", unit: "share", isTypical: true },
  latency: { label: "Latency", unit: "seconds", isTypical: true },
  cost: { label: "Cost", unit: "dollars" },
  backlog: { label: "Backlog", unit: "runs", needs: "rule" },
  cap: { label: "Reached cap", unit: "runs", needs: "rule" },
};

const rounded = (value: number): string => value.toLocaleString("en-US", { maximumSignificantDigits: 3 });

export const formatIn: Record<Unit, (value: number) => string> = {
  number: rounded,
  share: (value) => `${rounded(100 * value)}%`,
  seconds: (value) => `${rounded(value)} s`,
  dollars: formatDollars,
  runs: (value) => counted(value, "run"),
};
