/** What was normal when a drift alert began. It is frozen, or a slow decline would become the new normal. */
import { rangeOf, type ScoreKey } from "../feedback/keys.ts";
import { day } from "../lib/time.ts";
import { alarmThreshold, badnessOf, type DriftSettings, driftLimit } from "../stats/drift.ts";
import { clamp, passFailRange, type ScoreRange } from "../stats/interval.ts";
import { quantile } from "../stats/quantile.ts";
import { summarize } from "../stats/summarize.ts";
import type { TimedValue } from "./run-values.ts";
import type { Watch } from "./watch.ts";

export const month = 30 * day;

export interface Baseline extends DriftSettings {
  keyVersion: number;
  range: ScoreRange;
  /** For latency: a run above this is slow, and the share of slow runs is watched. */
  slowAbove: number | null;
  /** Of badness, as the limit is. */
  mean: number;
  monthlyValues: number;
}

type Scale = Pick<Baseline, "range" | "slowAbove">;

export const levelOf = ({ slowAbove }: Scale, value: number): number =>
  slowAbove === null ? value : Number(value > slowAbove);

export const toBadness = (scale: Scale, { comparison }: Watch, value: number): number =>
  badnessOf(levelOf(scale, value), scale.range, comparison === "below" ? "higher" : "lower");

export const fromBadness = ({ range: { min, max } }: Scale, { comparison }: Watch, badness: number): number =>
  min + (max - min) * (comparison === "below" ? 1 - badness : badness);

/** Or the reason why there can be none yet. */
export function freezeBaseline(
  watch: Watch,
  contract: ScoreKey | undefined,
  sample: TimedValue[],
  monitors: number,
): Baseline | string {
  const { metric, key, baselineCount, percentile, tolerance } = watch;
  if (sample.length < baselineCount)
    return `Learning what is normal: it has ${sample.length} of ${baselineCount} values from the last 30 days.`;
  const values = sample.map(({ value }) => value);
  const declared = metric === "score" ? rangeOf(contract) : passFailRange;
  if (!declared && values.some((value) => value < 0 || value > 1))
    return `Drift needs the range of "${key}". Declare it with the score keys.`;
  const scale = {
    range: declared ?? passFailRange,
    slowAbove: metric === "latency" ? quantile(values, percentile / 100) : null,
  };
  const normal = summarize(
    values.map((value) => toBadness(scale, watch, value)),
    { range: passFailRange },
  );
  const { limit, reason } = driftLimit(normal, tolerance);
  if (limit === null) return reason;
  // A baseline that came in one burst says little about a month's traffic.
  const span = (sample.at(-1) as TimedValue).time - (sample[0] as TimedValue).time;
  const monthlyValues = clamp((sample.length * month) / span, { min: sample.length, max: 1e8 });
  return {
    ...scale,
    keyVersion: contract?.version ?? 0,
    mean: normal.mean as number,
    monthlyValues,
    limit,
    threshold: alarmThreshold(monthlyValues, monitors),
  };
}
