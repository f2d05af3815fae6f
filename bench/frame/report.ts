import { table } from "../../src/cli/output.ts";
import { quantile } from "../../src/stats/quantile.ts";
import type { Figure } from "./row.ts";

export interface Summary extends Omit<Figure, "samples"> {
  n: number;
  median: number;
  low: number;
  high: number;
  /** The median for one sample. */
  cpuSeconds: number | null;
}

export function summarize({ samples, ...figure }: Figure): Summary {
  const values = samples.map(({ value }) => value);
  const cpuSeconds = quantile(
    samples.map((sample) => sample.cpuSeconds ?? null),
    0.5,
  );
  return {
    ...figure,
    n: values.length,
    median: quantile(values, 0.5) as number,
    low: Math.min(...values),
    high: Math.max(...values),
    cpuSeconds,
  };
}

const round = (value: number): string => value.toLocaleString("en-US", { maximumSignificantDigits: 3 });

export function describe(summaries: Summary[]): string {
  const against = (other: Summary): string => {
    const ours = summaries.find(({ work, side }) => work === other.work && side === "plumbline");
    if (!ours || ours === other) return "";
    const cpu =
      ours.cpuSeconds && other.cpuSeconds ? `, CPU ${round(ours.cpuSeconds / other.cpuSeconds)}×` : "";
    return `${round(ours.median / other.median)}×${cpu}`;
  };
  return table(
    ["work", "side", "median", "range", "n", "CPU", "ours ÷ this"],
    summaries.map((one) => [
      one.work,
      one.side,
      `${round(one.median)} ${one.unit}`,
      one.n > 1 ? `${round(one.low)}–${round(one.high)}` : "",
      one.n,
      one.cpuSeconds === null
        ? ""
        : one.cpuSeconds < 1
          ? `${round(one.cpuSeconds * 1000)} ms`
          : `${round(one.cpuSeconds)} s`,
      against(one),
    ]),
  );
}
