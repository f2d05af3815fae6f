import type { Interval, ScoreRange } from "./interval.ts";
import { type ExampleScores, filledMean } from "./scores.ts";

/**
 * The mean with every missing score at the minimum, then at the maximum (Manski 1989). `absent` counts
 * unscored examples beyond those listed. Needs at least one example.
 */
export function missingBounds(examples: readonly ExampleScores[], range: ScoreRange, absent = 0): Interval {
  const meanWith = (filler: number): number => {
    let sum = absent * filler;
    for (const example of examples) sum += filledMean(example, filler);
    return sum / (examples.length + absent);
  };
  return { low: meanWith(range.min), high: meanWith(range.max) };
}
