import { around, clip, type Interval, plusMinusOne, z95 } from "./interval.ts";

export interface Kappa {
  value: number | null;
  /** Rough below 50 labels. */
  interval: Interval | null;
  /** Why the value or the interval is null. */
  reason: string | null;
}

/** The credit, from 0 to 1, for one side giving the row's label and the other the column's. */
type Credit = (row: number, column: number) => number;

/** Cohen (1960). */
export function cohensKappa(confusion: number[][]): Kappa {
  return weightedKappa(confusion, (row, column) => (row === column ? 1 : 0));
}

/** Cohen (1968). The matrix must hold every point of the scale, used or not. */
export function quadraticKappa(confusion: number[][]): Kappa {
  const widestGap = Math.max(1, confusion.length - 1);
  return weightedKappa(confusion, (row, column) => 1 - ((row - column) / widestGap) ** 2);
}

/** The standard error is that of Fleiss, Cohen and Everitt (1969). */
function weightedKappa(confusion: number[][], credit: Credit): Kappa {
  const n = sumOver(confusion, (row) => sumOver(row, (count) => count));
  if (n === 0) return { value: null, interval: null, reason: "No item has both labels." };
  const meanOverItems = (term: Credit): number =>
    sumOver(confusion, (counts, row) => sumOver(counts, (count, column) => count * term(row, column))) / n;
  const rowShares = confusion.map((counts) => sumOver(counts, (count) => count) / n);
  const columnShares = confusion.map((_, column) => sumOver(confusion, (counts) => counts[column] ?? 0) / n);
  const rowCredits = confusion.map((_, row) =>
    sumOver(columnShares, (share, column) => share * credit(row, column)),
  );
  const columnCredits = confusion.map((_, column) =>
    sumOver(rowShares, (share, row) => share * credit(row, column)),
  );
  const chance = sumOver(rowShares, (share, row) => share * (rowCredits[row] as number));
  if (chance >= 1) return { value: null, interval: null, reason: "Both sides gave one label throughout." };

  const value = (meanOverItems(credit) - chance) / (1 - chance);
  const influence: Credit = (row, column) =>
    credit(row, column) - ((rowCredits[row] as number) + (columnCredits[column] as number)) * (1 - value);
  const meanInfluence = meanOverItems(influence);
  const variance = meanOverItems((row, column) => (influence(row, column) - meanInfluence) ** 2) / n;
  const standardError = Math.sqrt(variance) / (1 - chance);
  if (standardError < 1e-9)
    return { value, interval: null, reason: "The labels vary too little for an interval." };
  return { value, interval: clip(around(value, z95 * standardError), plusMinusOne), reason: null };
}

function sumOver<Item>(items: readonly Item[], term: (item: Item, index: number) => number): number {
  return items.reduce((sum, item, index) => sum + term(item, index), 0);
}
