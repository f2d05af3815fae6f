import { distinct, groupBy } from "../../lib/collections.ts";
import { counted } from "../../lib/text.ts";
import type { Interval } from "../../stats/interval.ts";
import { exampleMean } from "../../stats/scores.ts";
import { shareOf, wilsonInterval } from "../../stats/wilson.ts";

export interface Labelled {
  actual: string;
  /** Null if the app gave none, which is a miss. */
  predicted: string | null;
}

export interface Figure {
  score: number | null;
  n: number;
  interval: Interval | null;
  comment: string;
}

type Figures = Record<"precision" | "recall" | "f1", Figure>;

/** `repetitions` shrinks the counts behind the intervals, because the example is the unit. */
function forLabel(hits: number, predicted: number, actual: number, repetitions: number): Figures {
  const share = (of: number, what: string): Figure => ({
    score: shareOf(hits, of),
    n: Math.round(of / repetitions),
    interval: wilsonInterval(hits / repetitions, of / repetitions),
    comment: `${hits} of ${counted(of, what)}.`,
  });
  // F1 rises with the share of hits among all that are positive on either side, so that share's interval maps to it.
  const either = share(predicted + actual - hits, "run");
  const toF1 = (overlap: number): number => (2 * overlap) / (1 + overlap);
  return {
    precision: share(predicted, "predicted positive"),
    recall: share(actual, "true positive label"),
    f1: {
      score: either.score === null ? null : toF1(either.score),
      n: either.n,
      interval: either.interval && { low: toF1(either.interval.low), high: toF1(either.interval.high) },
      comment: `${hits} right, ${predicted - hits} wrongly flagged, ${actual - hits} missed.`,
    },
  };
}

export function classificationFigures(
  rows: Labelled[],
  positive: string | null | undefined,
  repetitions: number,
): Figures {
  const [byActual, byPredicted] = [
    groupBy(rows, ({ actual }) => actual),
    groupBy(rows, ({ predicted }) => predicted),
  ];
  const figuresOf = (label: string): Figures => {
    const [actual, predicted] = [byActual.get(label) ?? [], byPredicted.get(label) ?? []];
    return forLabel(
      actual.filter((row) => row.predicted === label).length,
      predicted.length,
      actual.length,
      repetitions,
    );
  };
  if (positive) return figuresOf(positive);
  const each = distinct([...byActual.keys(), ...byPredicted.keys()]).map(figuresOf);
  const mean = (name: keyof Figures): Figure => {
    const scores = each.map((figures) => figures[name].score).filter((score) => score !== null);
    const comment = `The mean over the ${counted(scores.length, "label")} for which it is defined.`;
    return { score: exampleMean(scores), n: Math.round(rows.length / repetitions), interval: null, comment };
  };
  return { precision: mean("precision"), recall: mean("recall"), f1: mean("f1") };
}
