import { normalQuantile } from "./distributions.ts";
import { z95 } from "./interval.ts";

/**
 * Examples needed to detect a change of this size (Miller 2024), given the variance of the paired
 * differences. Pass the smallest change that matters, not the one observed. Null if either is zero.
 */
export function examplesNeeded(variance: number, change: number, power = 0.8): number | null {
  if (variance <= 0 || change === 0) return null;
  return Math.ceil(((z95 + normalQuantile(power, 0, 1)) ** 2 * variance) / change ** 2);
}

/** The smallest change that `n` examples can detect. Null if no variance has been seen. */
export function detectableDifference(variance: number, n: number, power = 0.8): number | null {
  if (variance <= 0 || n === 0) return null;
  return (z95 + normalQuantile(power, 0, 1)) * Math.sqrt(variance / n);
}
