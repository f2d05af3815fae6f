import { signTestP } from "./distributions.ts";
import type { Interval } from "./interval.ts";
import { pairedBinaryTest } from "./paired-binary.ts";
import { type Verdict, verdictOf } from "./verdict.ts";
import { shareOf, wilsonInterval } from "./wilson.ts";

/** The system that the judge chose, whichever slot it was shown in. */
export type Preference = "candidate" | "baseline" | "tie";

/** One pair judged in both orders. Null is a verdict that could not be read. */
export interface JudgedPair {
  candidateFirst: Preference | null;
  baselineFirst: Preference | null;
}

export interface WinCounts {
  wins: number;
  ties: number;
  losses: number;
}

/** For the candidate. A tie is half a win. */
export interface WinRate extends WinCounts {
  n: number;
  winRate: number | null;
  interval: Interval | null;
  p: number | null;
  /** Against one half. */
  verdict: Verdict;
  /** Why the figures are null. */
  reason: string | null;
}

export interface PairwiseSummary extends WinRate {
  missing: number;
  /** The share of pairs with the same verdict in both orders. When it is low, the judge cannot tell. */
  consistency: number | null;
  consistencyInterval: Interval | null;
  /** Pairs in which the judge chose the first slot both times. */
  alwaysFirst: number;
  alwaysSecond: number;
  /** Tests `alwaysFirst` against `alwaysSecond` (Wang et al. 2023). */
  positionP: number | null;
}

/** A win needs both orders to agree (Zheng et al. 2023). Null if either verdict is unreadable. */
export function outcomeOfPair({ candidateFirst, baselineFirst }: JudgedPair): Preference | null {
  if (candidateFirst === null || baselineFirst === null) return null;
  return candidateFirst === baselineFirst ? candidateFirst : "tie";
}

export function winRate({ wins, ties, losses }: WinCounts): WinRate {
  const n = wins + ties + losses;
  const test = pairedBinaryTest(wins, losses, n);
  const p = test?.p ?? null;
  return {
    n,
    wins,
    ties,
    losses,
    winRate: shareOf(wins + ties / 2, n),
    interval: test?.interval
      ? { low: (1 + test.interval.low) / 2, high: (1 + test.interval.high) / 2 }
      : null,
    p,
    verdict: verdictOf(wins - losses, p),
    reason: test ? null : "No pair has a verdict.",
  };
}

export function summarizePairwise(pairs: readonly JudgedPair[]): PairwiseSummary {
  const judged = pairs.filter((pair) => outcomeOfPair(pair) !== null);
  const count = (candidateFirst: Preference, baselineFirst: Preference): number =>
    judged.filter((pair) => pair.candidateFirst === candidateFirst && pair.baselineFirst === baselineFirst)
      .length;
  const n = judged.length;
  const wins = count("candidate", "candidate");
  const losses = count("baseline", "baseline");
  const consistent = wins + losses + count("tie", "tie");
  const alwaysFirst = count("candidate", "baseline");
  const alwaysSecond = count("baseline", "candidate");
  return {
    ...winRate({ wins, ties: n - wins - losses, losses }),
    missing: pairs.length - n,
    consistency: shareOf(consistent, n),
    consistencyInterval: wilsonInterval(consistent, n),
    alwaysFirst,
    alwaysSecond,
    positionP: n === 0 ? null : signTestP(alwaysFirst, alwaysSecond),
  };
}
