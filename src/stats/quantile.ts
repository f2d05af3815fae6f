import { isScored, type Score } from "./scores.ts";

export function sortedScores(values: readonly Score[]): Float64Array {
  return new Float64Array(values.filter(isScored)).sort();
}

/** Interpolates between the two nearest values. */
export function quantileOfSorted(sorted: Float64Array, share: number): number | null {
  const position = share * (sorted.length - 1);
  const below = sorted[Math.floor(position)];
  const above = sorted[Math.ceil(position)];
  return below === undefined || above === undefined ? null : below + (above - below) * (position % 1);
}

export function quantile(values: readonly Score[], share: number): number | null {
  return quantileOfSorted(sortedScores(values), share);
}
