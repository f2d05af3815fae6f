import { z } from "zod";
import type { Scope } from "../../access/context.ts";
import { intervalView } from "../../feedback/score-summary.ts";
import { distinct, groupBy } from "../../lib/collections.ts";
import { toDollars } from "../../lib/money.ts";
import { micros } from "../../lib/schemas.ts";
import { lengthPreference } from "../../stats/length-preference.ts";
import { outcomeOfPair, summarizePairwise } from "../../stats/pairwise.ts";
import { type Game, rankSystems } from "../../stats/rank-systems.ts";
import { withVerdicts } from "../../stats/verdict.ts";
import { getExperiments } from "../experiments.ts";
import { experimentIdsOf, judgeOf } from "./comparisons.ts";
import { type ListedPair, readPairs } from "./read-pairs.ts";
import type { Comparison } from "./tables.ts";
import { aboutFamilies, aboutPairs } from "./warnings.ts";

const figure = z.number().nullable();

const matchup = z.object({
  baseline: z.string(),
  candidate: z.string(),
  criterion: z.string(),
  n: z.number(),
  wins: z.number().describe("Of the candidate. A win needs both orders to agree"),
  ties: z.number(),
  losses: z.number(),
  missing: z.number(),
  winRate: figure.describe("A tie is half a win"),
  low: figure,
  high: figure,
  p: figure,
  adjustedP: figure,
  verdict: z.enum(["higher", "lower", "undecided"]).describe("Against one half"),
  consistency: figure.describe("The share of pairs with the same verdict in both orders"),
  position: z
    .object({
      consistency: intervalView.nullable(),
      alwaysFirst: z.number(),
      alwaysSecond: z.number(),
      p: figure,
    })
    .nullable(),
  length: z
    .object({ n: z.number(), longerRate: figure, interval: intervalView.nullable() })
    .nullable()
    .describe("How often the longer output won, among decided pairs of unequal length"),
});

const ranking = z.object({
  criterion: z.string(),
  n: z.number(),
  systems: z
    .array(z.object({ system: z.string(), logStrength: z.number(), interval: intervalView.nullable() }))
    .nullable(),
  reason: z.string().nullable(),
});

export const comparisonSummary = z.object({
  id: z.string(),
  name: z.string(),
  experimentIds: z.array(z.string()),
  model: z.string().nullable().describe("Null if an SDK judged"),
  createdAt: micros,
});

export const pairwiseView = comparisonSummary.extend({
  experiments: z.array(z.object({ id: z.string(), name: z.string() })),
  pairs: z.number(),
  waiting: z.number(),
  spendUsd: figure,
  matchups: z.array(matchup),
  rankings: z.array(ranking).describe("For three experiments or more, once no pair waits"),
  warnings: z.array(z.string()),
});

export function summarizeComparison(comparison: Comparison): z.output<typeof comparisonSummary> {
  const { id, name, createdAt } = comparison;
  return {
    id,
    name,
    createdAt,
    experimentIds: experimentIdsOf(comparison),
    model: judgeOf(comparison)?.model ?? null,
  };
}

function matchupsIn(pairs: ListedPair[], isOurs: boolean): z.output<typeof matchup>[] {
  const groups = groupBy(
    pairs,
    ({ baseline, candidate, criterion }) => `${baseline} ${candidate} ${criterion}`,
  );
  const tests = Array.from(groups.values(), (own) => {
    const { baseline, candidate, criterion } = own[0] as ListedPair;
    const summary = summarizePairwise(own.filter(({ status }) => status !== "waiting"));
    const { n, wins, ties, losses, missing, winRate, interval, p, alwaysFirst, alwaysSecond } = summary;
    const longer = lengthPreference(
      own.map((pair) => ({
        baselineLength: pair.baselineLength ?? 0,
        candidateLength: pair.candidateLength ?? 0,
        judge: outcomeOfPair(pair),
      })),
    );
    return {
      ...{ baseline, candidate, criterion, n, wins, ties, losses, missing, winRate, p },
      difference: wins - losses,
      low: interval?.low ?? null,
      high: interval?.high ?? null,
      // An SDK asks once, and does not say in which order.
      consistency: isOurs ? summary.consistency : null,
      position: isOurs
        ? { consistency: summary.consistencyInterval, alwaysFirst, alwaysSecond, p: summary.positionP }
        : null,
      length: isOurs ? { n: longer.n, longerRate: longer.longerRate, interval: longer.interval } : null,
    };
  });
  return withVerdicts(tests).map(({ difference: _, ...rest }) => rest);
}

const winners = { baseline: "a", candidate: "b", tie: "tie" } as const;

function rankingsOf(ids: string[], pairs: ListedPair[]): z.output<typeof ranking>[] {
  const gameOf = (pair: ListedPair): Game | [] => {
    const outcome = outcomeOfPair(pair);
    return outcome ? { a: pair.baseline, b: pair.candidate, winner: winners[outcome] } : [];
  };
  return distinct(pairs.map(({ criterion }) => criterion)).map((criterion) => {
    const byExample = groupBy(
      pairs.filter((pair) => pair.criterion === criterion),
      ({ exampleId }) => exampleId,
    );
    return {
      criterion,
      ...rankSystems(
        ids,
        Array.from(byExample.values(), (own) => own.flatMap(gameOf)),
      ),
    };
  });
}

export async function reportPairwise(
  scope: Scope,
  comparison: Comparison,
): Promise<z.output<typeof pairwiseView>> {
  const summary = summarizeComparison(comparison);
  const { experimentIds, model } = summary;
  const [{ experiments }, pairs] = await Promise.all([
    getExperiments(scope, experimentIds),
    readPairs(scope, comparison),
  ]);
  const waiting = pairs.filter(({ status }) => status === "waiting").length;
  const isPriced = model !== null && pairs.every(({ cost }) => cost !== null);
  const matchups = matchupsIn(pairs, model !== null);
  const sways = matchups.some(({ position }) => (position?.p ?? 1) < 0.05 / matchups.length);
  return {
    ...summary,
    experiments: experiments.map(({ id, name }) => ({ id, name })),
    pairs: pairs.length,
    waiting,
    spendUsd: isPriced ? toDollars(pairs.reduce((sum, { cost }) => sum + (cost ?? 0), 0)) : null,
    matchups,
    rankings: experiments.length > 2 && waiting === 0 ? rankingsOf(experimentIds, pairs) : [],
    warnings: [
      ...(model ? await aboutFamilies(scope, experiments, model) : []),
      ...aboutPairs(pairs),
      ...(sways ? ["The judge favours one position. Where that swayed it, the pair counts as a tie."] : []),
    ],
  };
}
