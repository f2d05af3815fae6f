import type { Sql } from "../db/tables.ts";
import { distinct } from "../lib/collections.ts";
import { nowMicros, second } from "../lib/time.ts";
import { enqueue } from "../queue/jobs.ts";
import type { FeedbackRow } from "./tables.ts";

export interface ChangedScore {
  runId: string;
  key: string;
}

export const changedScores = (rows: Pick<FeedbackRow, "runId" | "key">[]): ChangedScore[] =>
  rows.flatMap(({ runId, key }) => (runId === null ? [] : { runId, key }));

declare module "../queue/jobs.ts" {
  interface JobKinds {
    scoresChanged: { runIds: string[] };
    matchScores: ChangedScore[];
  }
}

/** Call in every transaction that adds, changes or removes feedback: charts keep sums of it, and rules follow it. */
export async function noteScoreChanges(
  tx: Sql,
  workspace: number,
  rows: Pick<FeedbackRow, "runId" | "key">[],
  { isFollowed = false } = {},
): Promise<void> {
  const runIds = distinct(rows.map(({ runId }) => runId));
  // Due on the next whole second, so that many are handled together.
  const readyAt = Math.ceil(nowMicros() / second) * second;
  if (runIds.length > 0) await enqueue(tx, workspace, "scoresChanged", [{ payload: { runIds }, readyAt }]);
  // A rule follows up its own scores in the transaction that stores them.
  const payload = changedScores(isFollowed ? [] : rows);
  if (payload.length > 0) await enqueue(tx, workspace, "matchScores", [{ payload }]);
}
