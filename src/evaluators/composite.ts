import { type KeyContract, keyContract, rangeOf, readScoreKeys } from "../feedback/keys.ts";
import { splitIntoSeries } from "../feedback/series.ts";
import type { FeedbackRow } from "../feedback/tables.ts";
import { invalid } from "../lib/errors.ts";
import type { ScoreRange } from "../stats/interval.ts";
import { exampleMean } from "../stats/scores.ts";
import type { CompositeDefinition } from "./definition.ts";
import type { EvaluatorKind } from "./evaluator.ts";
import { type Result, skipped } from "./outcome.ts";

type Part = CompositeDefinition["parts"][number];

function combine({ aggregate, parts }: CompositeDefinition, scoreOf: (part: Part) => number): number {
  const sum = parts.reduce((total, part) => total + part.weight * scoreOf(part), 0);
  return aggregate === "sum" ? sum : sum / parts.reduce((total, { weight }) => total + weight, 0);
}

/** The least that the whole can be. A part of unknown range is taken to run from 0 to 1. */
function leastOf(definition: CompositeDefinition, rangeFor: (key: string) => ScoreRange | null): number {
  return combine(
    definition,
    ({ key, weight }) => (rangeFor(key) ?? { min: 0, max: 1 })[weight < 0 ? "max" : "min"],
  );
}

/** From one source, never a blend: an evaluator's latest score, else the mean of what people or programs sent. */
function scoreOf(rows: FeedbackRow[], key: string): number | null {
  const [series] = splitIntoSeries(rows.filter((row) => row.key === key && row.score !== null));
  const scores = series?.rows.map(({ score }) => score) ?? [];
  return series?.source === "evaluator" || series?.source === "sdk"
    ? (scores.at(-1) ?? null)
    : exampleMean(scores);
}

export function scoreComposite(
  definition: CompositeDefinition,
  name: string,
  rows: FeedbackRow[],
  least: number,
): Result {
  const scores = new Map(definition.parts.map(({ key }) => [key, scoreOf(rows, key)]));
  const missing = [...scores].filter(([, score]) => score === null).map(([key]) => `"${key}"`);
  if (missing.length > 0) return skipped(`It has no score yet for ${missing.join(", ")}.`);
  const scoreFor = ({ key }: Part): number => scores.get(key) as number;
  const closed = definition.parts.find(
    (part) => scoreFor(part) < (part.gate?.min ?? -Infinity) || scoreFor(part) > (part.gate?.max ?? Infinity),
  );
  const listed = definition.parts
    .map((part) => `${part.key} ${Number(scoreFor(part).toPrecision(4))} × ${part.weight}`)
    .join(", ");
  const score = closed
    ? { score: least, comment: `"${closed.key}" failed its gate, which fails the whole. Parts: ${listed}` }
    : { score: combine(definition, scoreFor), comment: `The weighted ${definition.aggregate} of ${listed}` };
  return { status: "scored", scores: [{ key: name, ...score }] };
}

export const composite: EvaluatorKind<CompositeDefinition> = {
  async resolve(_, { aggregate, parts }, name) {
    if (parts.some(({ key }) => key === name)) throw invalid(`"${name}" cannot be one of its own parts`);
    if (aggregate === "average" && parts.reduce((total, { weight }) => total + weight, 0) <= 0) {
      throw invalid("The weights of an average must add up to more than 0");
    }
    const own: KeyContract = keyContract.parse({ key: name, type: "continuous" });
    return { keys: [own] };
  },

  async open({ db, workspace }, { definition, resolved }) {
    const keys = await readScoreKeys(
      db.read,
      workspace,
      definition.parts.map(({ key }) => key),
    );
    const least = leastOf(definition, (key) => rangeOf(keys.current(key)));
    return {
      needs: { scores: true },
      evaluate: async ({ scores = [] }) => scoreComposite(definition, resolved.name, scores, least),
    };
  },
};
