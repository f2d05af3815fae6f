import { signTestP } from "./distributions.ts";
import { around, clip, type Interval, plusMinusOne, z95 } from "./interval.ts";

export interface PairedTest {
  /** Candidate minus baseline. */
  difference: number;
  /** Not adjusted for other comparisons. */
  interval: Interval | null;
  p: number;
  method: "mcnemar" | "t" | "sign-flip";
  /** Examples on which the candidate scored higher. */
  increased: number;
  decreased: number;
  /** Of the differences. `examplesNeeded` takes it. */
  variance: number;
}

/** Pass/fail on the same examples: McNemar's exact test, with the interval of Bonett and Price (2012). */
export function pairedBinaryTest(gained: number, lost: number, n: number): PairedTest | null {
  if (n === 0) return null;
  const gainShare = (gained + 1) / (n + 2);
  const lossShare = (lost + 1) / (n + 2);
  const centre = gainShare - lossShare;
  const margin = z95 * Math.sqrt((gainShare + lossShare - centre ** 2) / (n + 2));
  const difference = (gained - lost) / n;
  return {
    difference,
    interval: clip(around(centre, margin), plusMinusOne),
    p: signTestP(gained, lost),
    method: "mcnemar",
    increased: gained,
    decreased: lost,
    variance: n < 2 ? 0 : (gained + lost - n * difference ** 2) / (n - 1),
  };
}
