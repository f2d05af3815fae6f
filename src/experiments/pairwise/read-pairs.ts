import { sql } from "kysely";
import type { Scope } from "../../access/context.ts";
import { isOneOf } from "../../db/filter-sql.ts";
import { distinct, groupBy, indexBy } from "../../lib/collections.ts";
import { exampleMean } from "../../stats/scores.ts";
import { experimentIdsOf, matchupsOf } from "./comparisons.ts";
import type { Comparison, Judgement, Pair } from "./tables.ts";

interface SentPreference {
  runId: string;
  exampleId: string;
  experimentId: string;
  error: string | null;
  key: string;
  score: number | null;
  comment: string | null;
  evaluatorRunId: string | null;
}

/** Without the reasoning of our own judge, which is most of their size. */
export type ListedPair = Omit<Pair, "judgements"> & Partial<Pair>;

export function readPairs(scope: Scope, comparison: Comparison): Promise<ListedPair[]> {
  if (comparison.judge === null) return pairsFromFeedback(scope, comparison);
  return scope.db.read
    .selectFrom("pairs")
    .select([
      "comparison",
      "position",
      "workspace",
      "exampleId",
      "criterion",
      "status",
      "shapesDiffer",
      "cost",
      "reason",
    ])
    .select(["baseline", "baselineRunId", "baselineFirst", "baselineLength"])
    .select(["candidate", "candidateRunId", "candidateFirst", "candidateLength"])
    .where("comparison", "=", comparison.serial)
    .orderBy("position")
    .execute();
}

export async function judgementsOf(
  { db }: Scope,
  comparison: Comparison,
  pairs: ListedPair[],
): Promise<Judgement[][]> {
  const rows = await db.read
    .selectFrom("pairs")
    .select(["position", "judgements"])
    .where("comparison", "=", comparison.serial)
    .where(
      "position",
      "in",
      pairs.map(({ position }) => position),
    )
    .execute();
  const stored = indexBy(rows, ({ position }) => position);
  return pairs.map((pair) => JSON.parse((stored.get(pair.position) ?? pair).judgements ?? "[]"));
}

/** An SDK also judges a failed run that a retry has replaced. */
function successful(runs: SentPreference[]): SentPreference[] {
  const succeeded = runs.filter(({ error }) => error === null);
  return succeeded.length > 0 ? succeeded : runs;
}

/** An SDK gives each run a score, once. The higher one wins. */
async function pairsFromFeedback({ db, workspace }: Scope, comparison: Comparison): Promise<Pair[]> {
  const ids = experimentIdsOf(comparison);
  const { rows } = await sql<SentPreference>`
    select feedback.run_id, example_id, projects.id as experiment_id, runs.error, key, score, comment, evaluator_run_id
    from projects cross join runs cross join feedback
    where ${isOneOf(sql`projects.id`, ids)} and projects.workspace = ${workspace} and runs.project = projects.serial
      and runs.is_root = 1 and feedback.run_id = runs.id
      and feedback.workspace = runs.workspace and comparison_id = ${comparison.id}
    order by runs.start_time, key`.execute(db.read);
  const judged = [
    ...groupBy(
      rows.filter(({ exampleId }) => exampleId),
      ({ exampleId, key }) => `${exampleId} ${key}`,
    ).values(),
  ];
  return judged.flatMap((own) =>
    matchupsOf(ids).map(([baseline, candidate]): Pair => {
      const { exampleId, key, evaluatorRunId } = own[0] as SentPreference;
      const sides = [baseline, candidate].map((id) =>
        successful(own.filter(({ experimentId }) => experimentId === id)),
      );
      const [before = null, after = null] = sides.map((side) => exampleMean(side.map(({ score }) => score)));
      const winner =
        before === null || after === null
          ? null
          : after > before
            ? "candidate"
            : after < before
              ? "baseline"
              : "tie";
      const reasoning = distinct(sides.flat().map(({ comment }) => comment)).join("\n") || null;
      const judgements: Judgement[] = winner
        ? [{ order: null, winner, reasoning, traceId: evaluatorRunId }]
        : [];
      return {
        ...{
          comparison: comparison.serial,
          position: 0,
          workspace,
          exampleId,
          criterion: key,
          baseline,
          candidate,
        },
        ...{ baselineRunId: sides[0]?.[0]?.runId ?? null, baselineFirst: winner, baselineLength: null },
        ...{ candidateRunId: sides[1]?.[0]?.runId ?? null, candidateFirst: winner, candidateLength: null },
        status: winner ? "judged" : "missing",
        shapesDiffer: 0,
        cost: null,
        reason: winner ? null : "One of the two runs was given no score.",
        judgements: JSON.stringify(judgements),
      };
    }),
  );
}
