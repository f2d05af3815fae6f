import { passFailRange, type ScoreRange } from "./interval.ts";

/** Null, undefined and NaN are missing. */
export type Score = number | null | undefined;

/** One example's score, or its list of scores: one for each repetition, or for each turn of a thread. */
export type ExampleScores = Score | readonly Score[];

/**
 * With no range, scores that are all 0 or 1 are read as pass/fail. "unbounded" rules that out, for amounts
 * such as cost and latency.
 */
export type DeclaredRange = ScoreRange | "unbounded" | null | undefined;

export interface Scale {
  range: ScoreRange | null;
  /** Each example has one score, which is 0 or 1. */
  passFail: boolean;
}

export interface ScoreShape {
  observed: ScoreRange;
  /** False when there are no scores. */
  allZeroOrOne: boolean;
  repeated: boolean;
}

export function chooseScale(
  { observed, allZeroOrOne, repeated }: ScoreShape,
  declared: DeclaredRange,
): Scale {
  if (declared === "unbounded") return { range: null, passFail: false };
  const range = declared ?? (allZeroOrOne ? passFailRange : null);
  // A range that the scores break would clip the interval to values that do not hold the mean.
  if (!range || observed.min < range.min || observed.max > range.max) return { range: null, passFail: false };
  return { range, passFail: allZeroOrOne && !repeated && range.min === 0 && range.max === 1 };
}

export function scaleOf(lists: (readonly ExampleScores[])[], declared: DeclaredRange): Scale {
  const observed = { min: Number.POSITIVE_INFINITY, max: Number.NEGATIVE_INFINITY };
  const shape = { observed, allZeroOrOne: true, repeated: false };
  const observe = (score: Score): void => {
    if (!isScored(score)) return;
    if (score !== 0 && score !== 1) shape.allZeroOrOne = false;
    if (score < observed.min) observed.min = score;
    if (score > observed.max) observed.max = score;
  };
  for (const examples of lists) {
    for (const example of examples) {
      if (!isList(example)) observe(example);
      else for (const score of example) observe(score);
      if (isList(example) && example.length > 1) shape.repeated = true;
    }
  }
  if (observed.min > observed.max) shape.allZeroOrOne = false;
  return chooseScale(shape, declared);
}

/** The example is the unit, so its repetitions are averaged first (Miller 2024). Null if none was scored. */
export function exampleMean(example: ExampleScores): number | null {
  if (!isList(example)) return isScored(example) ? example : null;
  let sum = 0;
  let scored = 0;
  for (const score of example) {
    if (!isScored(score)) continue;
    sum += score;
    scored++;
  }
  return scored === 0 ? null : sum / scored;
}

/** The example's mean if each of its missing scores had this value. */
export function filledMean(example: ExampleScores, filler: number): number {
  if (!isList(example)) return isScored(example) ? example : filler;
  let sum = 0;
  for (const score of example) sum += isScored(score) ? score : filler;
  return example.length === 0 ? filler : sum / example.length;
}

export function hasMissingScore(example: ExampleScores): boolean {
  return isList(example) ? example.length === 0 || !example.every(isScored) : !isScored(example);
}

export function isScored(score: Score): score is number {
  return Number.isFinite(score);
}

function isList(example: ExampleScores): example is readonly Score[] {
  return Array.isArray(example);
}
