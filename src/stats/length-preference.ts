import { signTestP } from "./distributions.ts";
import type { Interval } from "./interval.ts";
import type { Preference } from "./pairwise.ts";
import { shareOf, wilsonInterval } from "./wilson.ts";

export interface MeasuredPair {
  candidateLength: number;
  baselineLength: number;
  /** From `outcomeOfPair`. */
  judge: Preference | null;
  human?: Preference | null;
}

export interface LengthPreference {
  /** Pairs of unequal length that the judge decided. */
  n: number;
  longerRate: number | null;
  interval: Interval | null;
  /** On those that a person also decided. Longer may be better, so only this can show a bias. */
  againstHumans: { n: number; judgeLongerRate: number; humanLongerRate: number; p: number } | null;
  /** Why a figure is null. */
  reason: string | null;
}

export function lengthPreference(pairs: readonly MeasuredPair[]): LengthPreference {
  const decided = pairs
    .map((pair) => ({ judge: choseLonger(pair, pair.judge), human: choseLonger(pair, pair.human) }))
    .filter(({ judge }) => judge !== null);
  const n = decided.length;
  const longer = decided.filter(({ judge }) => judge).length;
  const rate = { n, longerRate: shareOf(longer, n), interval: wilsonInterval(longer, n) };
  const labelled = decided.filter(({ human }) => human !== null);
  if (labelled.length === 0) {
    const who = n === 0 ? "The judge has" : "People have";
    return { ...rate, againstHumans: null, reason: `${who} decided no pair of unequal length.` };
  }
  const count = (judge: boolean, human: boolean): number =>
    labelled.filter((pair) => pair.judge === judge && pair.human === human).length;
  const [both, onlyJudge, onlyHuman] = [count(true, true), count(true, false), count(false, true)];
  const againstHumans = {
    n: labelled.length,
    judgeLongerRate: (both + onlyJudge) / labelled.length,
    humanLongerRate: (both + onlyHuman) / labelled.length,
    p: signTestP(onlyJudge, onlyHuman),
  };
  return { ...rate, againstHumans, reason: null };
}

function choseLonger(pair: MeasuredPair, choice: Preference | null | undefined): boolean | null {
  if (!choice || choice === "tie" || pair.candidateLength === pair.baselineLength) return null;
  return (choice === "candidate") === pair.candidateLength > pair.baselineLength;
}
