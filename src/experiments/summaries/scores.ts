/** Scores of a whole experiment: the SDKs' summary scores, and those of our summary evaluators. */
import { z } from "zod";
import type { Scope } from "../../access/context.ts";
import { flag } from "../../db/tables.ts";
import type { NewFeedback } from "../../feedback/feedback.ts";
import { intervalView } from "../../feedback/score-summary.ts";
import { scoreView, toScoreView } from "../../feedback/score-view.ts";
import { groupBy, indexBy } from "../../lib/collections.ts";
import { stringifyJson } from "../../lib/json.ts";
import type { SummaryResult } from "./evaluate.ts";
import type { SummaryEvaluator } from "./evaluators.ts";

export const summaryScoreView = scoreView.extend({
  n: z.number().nullable(),
  interval: intervalView.nullable(),
});

export type SummaryScore = z.output<typeof summaryScoreView>;

export function toFeedback(
  projectId: string,
  { id, name }: SummaryEvaluator,
  result: SummaryResult,
): NewFeedback[] {
  const failed = typeof result === "string";
  const scores: Exclude<SummaryResult, string> = failed
    ? [{ key: name, score: null, comment: result }]
    : result;
  return scores.map(({ key, score, value, comment, n, interval }) => ({
    ...{ projectId, key, score, comment, source: "evaluator", sourceId: id, sourceName: name },
    isError: flag(failed),
    value: value === undefined ? null : stringifyJson(value),
    details: JSON.stringify({ n, interval }),
  }));
}

/** By experiment. A source that gives a key again replaces it. */
export async function readSummaryScores(
  { db, workspace }: Scope,
  ids: string[],
): Promise<Map<string | null, SummaryScore[]>> {
  const rows = await db.read
    .selectFrom("feedback")
    .selectAll()
    .where("runId", "is", null)
    .where("projectId", "in", ids)
    .where("workspace", "=", workspace)
    .orderBy("createdAt")
    .orderBy("id")
    .execute();
  const latest = indexBy(
    rows,
    ({ projectId, source, sourceId, key }) => `${projectId} ${source} ${sourceId} ${key}`,
  );
  return new Map(
    Array.from(
      groupBy(latest.values(), ({ projectId }) => projectId),
      ([id, own]) => [
        id,
        own.map((row) => {
          const { n = null, interval = null } = JSON.parse(row.details ?? "{}");
          return { ...toScoreView(row), n, interval };
        }),
      ],
    ),
  );
}
