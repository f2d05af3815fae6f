import type { Sql } from "../../db/tables.ts";
import { noteKeys } from "../../evaluators/versions.ts";
import { type ChangedScore, changedScores, noteScoreChanges } from "../../feedback/changes.ts";
import { addFeedback, type NewFeedback } from "../../feedback/feedback.ts";
import type { FeedbackRow } from "../../feedback/tables.ts";
import { distinct, groupBy, indexBy } from "../../lib/collections.ts";
import { stringifyJson } from "../../lib/json.ts";
import type { Finished } from "./commit.ts";

/** Stores each outcome's scores in place of its last revision's. Returns what changed. */
export async function storeScores(tx: Sql, workspace: number, ended: Finished[]): Promise<ChangedScore[]> {
  const feedback = ended.flatMap(feedbackOf);
  const replaced = await supersede(
    tx,
    workspace,
    ended.filter(({ row }) => row.revision > 1),
    feedback,
  );
  await noteScoreChanges(tx, workspace, replaced, { isFollowed: true });
  await addFeedback(tx, workspace, feedback);
  for (const [evaluatorId, own] of groupBy(feedback, ({ sourceId }) => sourceId as string)) {
    await noteKeys(tx, workspace, evaluatorId, distinct(own.map(({ key }) => key)));
  }
  return changedScores([...replaced, ...(feedback as FeedbackRow[])]);
}

function feedbackOf({ rule, version, run, outcome }: Finished): NewFeedback[] {
  if (outcome.status !== "scored" || !version || !run) return [];
  const seen = outcome.examplesSeen ?? [];
  const metadata = {
    few_shot_feedback_ids: seen.map(({ feedbackId }) => feedbackId),
    few_shot_corrections: seen.map(({ correction }) => correction),
  };
  const details = seen.length > 0 ? stringifyJson({ metadata }) : null;
  return outcome.scores.map(({ key, keyVersion, score, value, comment }) => ({
    runId: run.id,
    traceId: run.traceId,
    key,
    keyVersion,
    score,
    value: value === undefined ? null : stringifyJson(value),
    comment,
    source: "evaluator",
    sourceId: version.evaluatorId,
    sourceName: version.resolved.name,
    evaluatorVersionId: version.id,
    ruleId: rule.id,
    evaluatorRunId: outcome.spans?.at(-1)?.id,
    details,
  }));
}

const placeOf = ({ ruleId, runId, key }: NewFeedback): string => `${ruleId} ${runId} ${key}`;

/** A person's correction is never lost: it moves to the new score, or else stays behind without the old one. */
async function supersede(
  tx: Sql,
  workspace: number,
  revised: Finished[],
  fresh: NewFeedback[],
): Promise<FeedbackRow[]> {
  const old: FeedbackRow[] = [];
  for (const [ruleId, own] of groupBy(revised, ({ rule }) => rule.id)) {
    const runIds = own.map(({ row }) => row.runId);
    old.push(
      ...(await tx
        .deleteFrom("feedback")
        .where("runId", "in", runIds)
        .where("ruleId", "=", ruleId)
        .where("workspace", "=", workspace)
        .returningAll()
        .execute()),
    );
  }
  const corrected = old.filter(({ correction }) => correction !== null);
  if (corrected.length === 0) return old;
  const successors = indexBy(fresh, placeOf);
  for (const row of corrected) {
    const successor = successors.get(placeOf(row));
    if (successor) Object.assign(successor, { id: row.id, correction: row.correction });
    else fresh.push({ ...row, score: null, value: null });
  }
  return old;
}
