/**
 * A Shiryaev–Roberts e-detector (Shin, Ramdas and Rinaldo 2023). Unlike a test on each window, it may be
 * checked after every trace. It watches badness from 0 to 1: an error, a rescaled score, or a slow reply.
 */
import { clamp, passFailRange, type ScoreRange } from "./interval.ts";
import type { Summary } from "./summarize.ts";
import type { Direction } from "./verdict.ts";

/** One running total for each size of bet. Plain numbers, to be stored between batches. */
export type DriftState = readonly number[];

export interface DriftSettings {
  /** From `driftLimit`. */
  limit: number;
  /** From `alarmThreshold`. */
  threshold: number;
}

export interface DriftProgress {
  state: DriftState;
  /** The evidence so far. The alarm sounds when it reaches the threshold. */
  statistic: number;
  /** The index of the value that raised the alarm. Later values were not read. */
  alarmIndex: number | null;
}

const bets = Array.from({ length: 8 }, (_, index) => 2 ** -(index + 1));

export const freshDriftState: DriftState = bets.map(() => 0);

export function badnessOf(score: number, { min, max }: ScoreRange, better: Direction): number {
  const height = clamp((score - min) / (max - min), passFailRange);
  return better === "higher" ? 1 - height : height;
}

/** The mean badness that still counts as normal, from the summary of a frozen baseline on the range 0 to 1. */
export function driftLimit(
  baseline: Pick<Summary, "interval">,
  tolerance: number,
): { limit: number; reason: null } | { limit: null; reason: string } {
  if (!baseline.interval) return { limit: null, reason: "The baseline has too few values." };
  const limit = baseline.interval.high + tolerance;
  if (limit < 1) return { limit, reason: null };
  return { limit: null, reason: "The baseline and the tolerance leave no room to get worse." };
}

/** Keeps the chance of any false alarm in a month, over all monitors, within 5%. */
export function alarmThreshold(monthlyTraces: number, monitors: number): number {
  return (monthlyTraces * monitors) / 0.05;
}

/** Reads values in order until the alarm sounds. After one, go on from `freshDriftState`. */
export function advanceDrift(
  from: DriftState,
  badness: readonly number[],
  { limit, threshold }: DriftSettings,
): DriftProgress {
  const state = [...from];
  const statistic = (): number => state.reduce((sum, total) => sum + total, 0) / bets.length;
  const alarmIndex = badness.findIndex((value) => {
    // A NaN would stay in the totals and silence the alarm for good.
    if (!Number.isFinite(value)) return false;
    const excess = clamp(value, passFailRange) / limit - 1;
    bets.forEach((bet, index) => {
      state[index] = ((state[index] as number) + 1) * (1 + bet * excess);
    });
    return statistic() >= threshold;
  });
  return { state, statistic: statistic(), alarmIndex: alarmIndex < 0 ? null : alarmIndex };
}
