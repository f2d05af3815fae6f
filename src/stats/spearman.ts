import { clamp, plusMinusOne } from "./interval.ts";
import { covarianceOf, momentsOf, varianceOf } from "./moments.ts";

/** Spearman's (1904) rank correlation. Null if either side is constant. */
export function spearman(first: readonly number[], second: readonly number[]): number | null {
  const [firstRanks, secondRanks] = [averageRanks(first), averageRanks(second)];
  const spread = Math.sqrt(varianceOf(momentsOf(firstRanks)) * varianceOf(momentsOf(secondRanks)));
  return spread === 0 ? null : clamp(covarianceOf(firstRanks, secondRanks) / spread, plusMinusOne);
}

function averageRanks(values: readonly number[]): number[] {
  const sorted = new Float64Array(values).sort();
  const ranks = new Map<number, number>();
  let firstOfTie = 0;
  sorted.forEach((value, index) => {
    if (sorted[index + 1] === value) return;
    ranks.set(value, (firstOfTie + index) / 2);
    firstOfTie = index + 1;
  });
  return values.map((value) => ranks.get(value) as number);
}
