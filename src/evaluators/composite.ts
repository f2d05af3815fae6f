import type { Scope } from "../access/context.ts";
import { keyContract, rangeOf, readScoreKeys, type ScoreKeys } from "../feedback/keys.ts";
import { splitIntoSeries } from "../feedback/series.ts";
import type { FeedbackRow } from "../feedback/tables.ts";
import { invalid } from "../lib/errors.ts";
import { passFailRange, type ScoreRange } from "../stats/interval.ts";
import { exampleMean } from "../stats/scores.ts";
import type { CompositeDefinition } from "./definition.ts";
import type { EvaluatorKind } from "./evaluator.ts";
import { type Result, skipped } from "./outcome.ts";

type Part = CompositeDefinition["parts"][number];

function combine({ aggregate, parts }: CompositeDefinition, scoreOf: (part: Part) => number): number {
  const sum = parts.reduce((total, part) => total + part.weight * scoreOf(part), 0);
  return aggregate === "sum" ? sum : sum / parts.reduce((total, { weight }) => total + weight, 0);
}

const keysOfParts = ({ db, workspace }: Scope, { parts }: CompositeDefinition): Promise<ScoreKeys> =>
  readScoreKeys(
    db.read,
    workspace,
    parts.map(({ key }) => key),
  );

/** The least and the most that the whole can be. A part of unknown range is taken to run from 0 to 1. */
function rangeOfWhole(definition: CompositeDefinition, keys: ScoreKeys): ScoreRange {
  const rangeFor = (key: string): ScoreRange => rangeOf(keys.current(key)) ?? passFailRange;
  return {
    min: combine(definition, ({ key, weight }) => rangeFor(key)[weight < 0 ? "max" : "min"]),
    max: combine(definition, ({ key, weight }) => rangeFor(key)[weight < 0 ? "min" : "max"]),
  };
}

/** From one source, never a blend: an evaluator's latest score, else the mean of what people or programs sent. */
function scoreOf(rows: FeedbackRow[], key: string): number | null {
  const [series] = splitIntoSeries(rows.filter((row) => row.key === key && row.score !== null));
  const scores = series?.rows.map(({ score }) => score) ?? [];
  return series?.source === "evaluator" || series?.source === "sdk"
    ? (scores.at(-1) ?? null)
    : exampleMean(scores);
}

function scoreComposite(
  definition: CompositeDefinition,
  name: string,
  rows: FeedbackRow[],
  keys: ScoreKeys,
): Result {
  // A score from before its key changed meaning is on another scale.
  const current = rows.filter(({ key, keyVersion }) => keyVersion >= (keys.current(key)?.version ?? 0));
  const scores = new Map(definition.parts.map(({ key }) => [key, scoreOf(current, key)]));
  const outdated = definition.parts.find(
    ({ key }) => scores.get(key) === null && scoreOf(rows, key) !== null,
  );
  if (outdated)
    return skipped(`Its score for "${outdated.key}" is from before that key changed its meaning.`);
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
    ? {
        score: rangeOfWhole(definition, keys).min,
        comment: `"${closed.key}" failed its gate, which fails the whole. Parts: ${listed}`,
      }
    : { score: combine(definition, scoreFor), comment: `The weighted ${definition.aggregate} of ${listed}` };
  return { status: "scored", scores: [{ key: name, ...score }] };
}

export const composite: EvaluatorKind<CompositeDefinition> = {
  async resolve(scope, definition, name) {
    const { aggregate, parts } = definition;
    if (parts.some(({ key }) => key === name)) throw invalid(`"${name}" cannot be one of its own parts`);
    if (aggregate === "average" && parts.reduce((total, { weight }) => total + weight, 0) <= 0) {
      throw invalid("The weights of an average must add up to more than 0");
    }
    const keys = await keysOfParts(scope, definition);
    const range = rangeOfWhole(definition, keys);
    const isKnown =
      range.min < range.max && parts.every(({ key, weight }) => weight === 0 || rangeOf(keys.current(key)));
    return { keys: [keyContract.parse({ key: name, type: "continuous", ...(isKnown && range) })] };
  },

  async open(scope, { definition, resolved }) {
    const keys = await keysOfParts(scope, definition);
    return {
      needs: { scores: true },
      evaluate: async ({ scores = [] }) => scoreComposite(definition, resolved.name, scores, keys),
    };
  },
};
