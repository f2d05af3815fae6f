import { tQuantile } from "./distributions.ts";
import { around, clip, type Interval, type ScoreRange, widenToHold } from "./interval.ts";
import { type Moments, standardErrorOf, withValue } from "./moments.ts";

/** Student's (1908) interval for the mean of two or more values. */
export function tInterval(moments: Moments): Interval {
  return around(moments.mean, tQuantile(0.975, moments.n - 1) * standardErrorOf(moments));
}

/**
 * The t interval after adding one value at each end of the range (after Agresti and Coull 1998). It stays
 * honest on few, skewed or equal values, at the price of extra width on tightly bunched ones.
 */
export function paddedTInterval(moments: Moments, range: ScoreRange): Interval {
  const padded = withValue(withValue(moments, range.min), range.max);
  return clip(widenToHold(tInterval(padded), moments.mean), range);
}
