import { holm } from "./holm.ts";

/** "undecided" means not enough evidence. It never means "the same". */
export type Verdict = "higher" | "lower" | "undecided";

/** Which way a metric is declared to improve. */
export type Direction = "higher" | "lower";

export interface Decision {
  adjustedP: number | null;
  verdict: Verdict;
}

const significanceLevel = 0.05;

/** Adjusts and decides all the tests of one comparison together: pass every metric and slice in one call. */
export function withVerdicts<Test extends { p: number | null; difference: number | null }>(
  tests: readonly Test[],
): (Test & Decision)[] {
  const adjusted = holm(tests.map((test) => test.p));
  return tests.map((test, index) => {
    const adjustedP = adjusted[index] ?? null;
    return { ...test, adjustedP, verdict: verdictOf(test.difference, adjustedP) };
  });
}

export function verdictOf(difference: number | null, adjustedP: number | null): Verdict {
  if (!difference || adjustedP === null || adjustedP >= significanceLevel) return "undecided";
  return difference > 0 ? "higher" : "lower";
}

/** Null unless the change is decided and the metric declares a direction: rising toxicity is no gain. */
export function betterOrWorse(verdict: Verdict, direction: Direction | null): "better" | "worse" | null {
  if (verdict === "undecided" || direction === null) return null;
  return verdict === direction ? "better" : "worse";
}
