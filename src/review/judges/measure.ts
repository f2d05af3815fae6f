import { z } from "zod";
import { type KeyContract, rangeOf } from "../../feedback/keys.ts";
import { intervalView } from "../../feedback/score-summary.ts";
import { distinct, groupBy } from "../../lib/collections.ts";
import { measureAgreement, measureRatingAgreement, nearestPoint } from "../../stats/agreement.ts";
import { isScale } from "../rubric.ts";
import { meanOf, type Rating } from "./ratings.ts";

export const leastLabels = 20;
const roughBelow = 50;

export type Verdict = Pick<Rating, "score" | "value">;

/** One run, with what people and the other side made of it. */
export interface Judged {
  runId: string;
  people: Verdict[];
  judge: Verdict;
}

const kappaView = z.object({
  value: z.number().nullable(),
  interval: intervalView.nullable(),
  reason: z.string().nullable(),
});

export const measurement = z.object({
  n: z.number(),
  disputed: z.number().describe("Runs left out because their reviewers are evenly split"),
  labels: z.array(z.string()),
  cells: z
    .array(z.array(z.array(z.string())))
    .describe("Run ids: a row for each human label, a column for each of the judge's"),
  figures: z
    .object({
      agreement: z.number().nullable(),
      agreementInterval: intervalView.nullable(),
      kappa: kappaView,
      quadraticKappa: kappaView.optional(),
      spearman: z.number().nullable().optional(),
      isRough: z.boolean(),
    })
    .nullable(),
  reason: z.string().nullable().describe("Why it is not measured"),
});

export type Measurement = z.output<typeof measurement>;

/** The points of a rating, or null for categories. Another range is cut into five. */
function scaleOf(verdicts: Verdict[], contract: KeyContract | undefined): number[] | null {
  const scores = distinct(verdicts.map(({ score }) => score)).sort((a, b) => a - b);
  const isPassFail = scores.every((score) => score === 0 || score === 1);
  if (contract ? contract.type !== "continuous" : isPassFail) return null;
  const { min, max } = rangeOf(contract) ?? {
    min: Math.floor(scores[0] ?? 0),
    max: Math.ceil(scores.at(-1) ?? 1),
  };
  const steps = min === max ? 0 : (max - min > 1 || isPassFail) && isScale(min, max) ? max - min : 4;
  return Array.from({ length: steps + 1 }, (_, step) => min + ((max - min) * step) / (steps || 1));
}

function categoryOf({ score, value }: Verdict, contract: KeyContract | undefined): string {
  const named = contract?.categories?.find((category) => score !== null && category.value === score)?.label;
  if (named !== undefined) return named;
  if (score !== null && (value === null || contract?.type !== "categorical"))
    return { 0: "No", 1: "Yes" }[score] ?? String(score);
  const parsed = JSON.parse(value as string);
  return typeof parsed === "string" ? parsed : (value as string);
}

export function majorityOf(votes: string[]): string | null {
  const [first, second] = [...groupBy(votes, String).values()].sort((a, b) => b.length - a.length);
  return first?.length === second?.length ? null : (first?.[0] ?? null);
}

/** A matrix of more labels than this cannot be read, and its key is probably free text. */
const mostLabels = 200;

/** Several people's ratings are averaged, and their categories put to the vote. */
export function measure(runs: Judged[], contract: KeyContract | undefined): Measurement {
  const scale = scaleOf(
    runs.flatMap(({ people, judge }) => [...people, judge]),
    contract,
  );
  const rated = runs.flatMap(({ runId, people, judge }) => {
    const scores = people.flatMap(({ score }) => score ?? []);
    return judge.score === null || scores.length === 0
      ? []
      : { runId, human: meanOf(scores), judge: judge.score };
  });
  const voted = scale
    ? rated.map(({ runId, human, judge }) => ({
        runId,
        human: String(nearestPoint(human, scale)),
        judge: String(nearestPoint(judge, scale)),
      }))
    : runs.map(({ runId, people, judge }) => ({
        runId,
        human: majorityOf(people.map((verdict) => categoryOf(verdict, contract))),
        judge: categoryOf(judge, contract),
      }));
  const pairs = voted.flatMap(({ human, ...rest }) => (human === null ? [] : { ...rest, human }));
  const declared =
    scale?.map(String) ??
    (contract?.type === "boolean" ? ["Yes", "No"] : contract?.categories?.map(({ label }) => label)) ??
    [];
  const labels = distinct([...declared, ...pairs.flatMap(({ human, judge }) => [human, judge])]);
  const counts = { n: pairs.length, disputed: voted.length - pairs.length };
  if (labels.length > mostLabels)
    return {
      ...counts,
      labels: [],
      cells: [],
      figures: null,
      reason: `There are more than ${mostLabels} different answers.`,
    };

  const byCell = groupBy(pairs, ({ human, judge }) => JSON.stringify([human, judge]));
  const cells = labels.map((row) =>
    labels.map((column) => byCell.get(JSON.stringify([row, column]))?.map(({ runId }) => runId) ?? []),
  );
  if (counts.n < leastLabels)
    return {
      ...counts,
      labels,
      cells,
      figures: null,
      reason: `It takes ${leastLabels} runs with an answer from both sides, and there ${counts.n === 1 ? "is" : "are"} ${counts.n}.`,
    };
  const {
    n,
    labels: _,
    confusion: __,
    ...figures
  } = scale ? measureRatingAgreement(rated, scale) : measureAgreement(pairs, labels);
  return { ...counts, labels, cells, figures: { ...figures, isRough: n < roughBelow }, reason: null };
}

export const betweenReviewers = z.array(measurement.extend({ names: z.array(z.string()) }));

type Person = Pick<Rating, "sourceId" | "sourceName">;

/** Two people are listed by name, and namesakes by id. */
const placeOf = ({ sourceId, sourceName }: Person): string => `${sourceName} ${sourceId}`;

/** For each two people who labelled the same runs. */
export function measureReviewers(
  labels: Iterable<[string, (Verdict & Person)[]]>,
  contract: KeyContract | undefined,
): z.output<typeof betweenReviewers> {
  const shared = [...labels].flatMap(([runId, all]) =>
    all.flatMap((first) =>
      all.flatMap((second) =>
        first.sourceId &&
        second.sourceId &&
        first.sourceId !== second.sourceId &&
        placeOf(first) < placeOf(second)
          ? {
              runId,
              people: [first],
              judge: second,
              ids: `${first.sourceId} ${second.sourceId}`,
              names: [first.sourceName ?? "", second.sourceName ?? ""],
            }
          : [],
      ),
    ),
  );
  return [...groupBy(shared, ({ ids }) => ids).values()].map((runs) => ({
    ...measure(runs, contract),
    names: runs[0]?.names ?? [],
  }));
}
