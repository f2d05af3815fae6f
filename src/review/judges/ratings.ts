/** The scores that judges and people gave, with what is needed to set them side by side. */
import { type SelectQueryBuilder, sql } from "kysely";
import type { Scope } from "../../access/context.ts";
import type { Tables } from "../../db/tables.ts";
import { isByPerson, testBit } from "../../evaluators/judge/halves.ts";
import type { FeedbackRow } from "../../feedback/tables.ts";
import { groupBy, indexBy } from "../../lib/collections.ts";

export interface Rating
  extends Pick<
    FeedbackRow,
    | "id"
    | "key"
    | "score"
    | "value"
    | "source"
    | "sourceId"
    | "sourceName"
    | "evaluatorVersionId"
    | "createdAt"
  > {
  runId: string;
  testBit: number;
}

/** Oldest first, and only those given under their key's present meaning. */
export function ratings({ db, workspace }: Scope): SelectQueryBuilder<Tables, "feedback" | "runs", Rating> {
  return db.read
    .selectFrom("feedback")
    .innerJoin("runs", (join) =>
      join.onRef("runs.id", "=", "feedback.runId").onRef("runs.workspace", "=", "feedback.workspace"),
    )
    .select(["feedback.id", "runs.id as runId", "key", "score", "value", "source", "sourceId", "sourceName"])
    .select(["evaluatorVersionId", "feedback.createdAt", testBit.as("testBit")])
    .where("feedback.workspace", "=", workspace)
    .where("comparisonId", "is", null)
    .where(sql<boolean>`(score is not null or value is not null) and is_error = 0`)
    .where(sql<boolean>`key_version = coalesce((
      select max(version) from score_keys where score_keys.workspace = feedback.workspace and score_keys.key = feedback.key), 0)`)
    .orderBy("feedback.createdAt")
    .orderBy("feedback.id");
}

/** By run, each person's latest. Labels that came through the API name nobody, and each counts. */
export async function humanLabels(
  scope: Scope,
  key: string,
  project?: number,
): Promise<Map<string, Rating[]>> {
  const all = ratings(scope).where(isByPerson).where("key", "=", key);
  const rows = await (project === undefined ? all : all.where("runs.project", "=", project)).execute();
  const latest = indexBy(rows, ({ id, runId, sourceId }) => `${runId} ${sourceId ?? id}`);
  return groupBy(latest.values(), ({ runId }) => runId);
}

export const meanOf = (scores: number[]): number =>
  scores.reduce((sum, score) => sum + score, 0) / scores.length;
