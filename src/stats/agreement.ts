import type { Interval } from "./interval.ts";
import { cohensKappa, type Kappa, quadraticKappa } from "./kappa.ts";
import { spearman } from "./spearman.ts";
import { shareOf, wilsonInterval } from "./wilson.ts";

export interface LabelPair<Label> {
  human: Label;
  judge: Label;
}

export interface Agreement<Label> {
  n: number;
  labels: Label[];
  /** A row for each human label, a column for each of the judge's. */
  confusion: number[][];
  agreement: number | null;
  agreementInterval: Interval | null;
  kappa: Kappa;
}

export interface RatingAgreement extends Agreement<number> {
  quadraticKappa: Kappa;
  /** Ignores a constant offset. Null if either side gave one rating throughout. */
  spearman: number | null;
}

/** How well a judge matches people on categories. Labels that were not declared follow those that were. */
export function measureAgreement<Label extends string | number | boolean>(
  pairs: readonly LabelPair<Label>[],
  declaredLabels: readonly Label[] = [],
): Agreement<Label> {
  const seen = new Set(declaredLabels);
  for (const { human, judge } of pairs) seen.add(human).add(judge);
  const labels = [...seen];
  const indexes = new Map(labels.map((label, index) => [label, index]));
  const confusion = labels.map(() => labels.map(() => 0));
  let agreed = 0;
  for (const { human, judge } of pairs) {
    const row = confusion[indexes.get(human) as number] as number[];
    (row[indexes.get(judge) as number] as number)++;
    if (human === judge) agreed++;
  }
  const n = pairs.length;
  return {
    n,
    labels,
    confusion,
    agreement: shareOf(agreed, n),
    agreementInterval: wilsonInterval(agreed, n),
    kappa: cohensKappa(confusion),
  };
}

/** The same for ratings. `scale` lists every point in rising order; the matrix moves a rating to the nearest. */
export function measureRatingAgreement(
  pairs: readonly LabelPair<number>[],
  scale: readonly number[],
): RatingAgreement {
  const onScale = pairs.map((pair) => ({
    human: nearestPoint(pair.human, scale),
    judge: nearestPoint(pair.judge, scale),
  }));
  const agreement = measureAgreement(onScale, scale);
  return {
    ...agreement,
    quadraticKappa: quadraticKappa(agreement.confusion),
    spearman: spearman(
      pairs.map(({ human }) => human),
      pairs.map(({ judge }) => judge),
    ),
  };
}

/** A rating midway goes to the even point, so that halves do not all lean one way. */
export function nearestPoint(rating: number, scale: readonly number[]): number {
  return scale.reduce((nearest, point) => {
    const gain = Math.abs(rating - nearest) - Math.abs(rating - point);
    return gain > 0 || (gain === 0 && point % 2 === 0) ? point : nearest;
  });
}
