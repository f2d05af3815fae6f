/** Records that a rule has matched runs. Saying so twice changes nothing. */
import { sql } from "kysely";
import { v5 as idFromName } from "uuid";
import { insertRows } from "../db/bulk.ts";
import { lock } from "../db/locks.ts";
import { flag, type Sql } from "../db/tables.ts";
import { distinct, indexBy } from "../lib/collections.ts";
import { nowMicros, second } from "../lib/time.ts";
import { compileSelection } from "../runs/query/selection.ts";
import type { Run } from "../runs/tables.ts";
import { isSampled } from "./selection.ts";
import { type Evaluation, evaluationId, type Rule } from "./tables.ts";

/** A run can end before its outputs arrive: patches come in any order. */
const waitForOutputs = 2 * second;

export interface Match {
  rule: Rule;
  runs: Run[];
}

export const subjectIdOf = (
  rule: Pick<Rule, "kind">,
  run: Pick<Run, "id" | "project" | "threadId">,
): string =>
  rule.kind === "thread" ? idFromName(Buffer.from(`${run.project} ${run.threadId}`), idFromName.URL) : run.id;

function newEvaluation(rule: Rule, run: Run, isBackfill: boolean, now: number): Evaluation {
  const sampled = isSampled(rule, run);
  const mayBeIncomplete = !isBackfill && !run.outputPreview && run.error === null;
  return {
    id: evaluationId(subjectIdOf(rule, run), rule),
    workspace: rule.workspace,
    rule: rule.serial,
    project: run.project,
    runId: run.id,
    startTime: run.startTime,
    threadId: null,
    turns: null,
    status: sampled ? "waiting" : "sampledOut",
    revision: 1,
    isBackfill: flag(isBackfill),
    hasActed: 0,
    readyAt: sampled ? now + (mayBeIncomplete ? waitForOutputs : 0) : null,
    lease: null,
    attempts: 0,
    finishedAt: null,
    versionId: null,
    evaluatorRunId: null,
    cost: null,
    fault: null,
    reason: null,
    log: null,
  };
}

export async function admit(tx: Sql, matches: Match[], isBackfill = false): Promise<void> {
  const now = nowMicros();
  const rows = matches.flatMap(({ rule, runs }) =>
    rule.kind === "thread" ? [] : runs.map((run) => newEvaluation(rule, run, isBackfill, now)),
  );
  await insertRows(tx, "evaluations", rows, "keep");
  for (const { rule, runs } of matches)
    if (rule.kind === "thread") await admitThreads(tx, rule, runs, isBackfill);
}

/** A thread waits until it has been quiet. Each new turn starts that wait again, and then a new revision. */
async function admitThreads(tx: Sql, rule: Rule, runs: Run[], isBackfill: boolean): Promise<void> {
  const now = nowMicros();
  const threads = indexBy(
    runs.filter(({ threadId }) => threadId !== null),
    (run) => evaluationId(subjectIdOf(rule, run), rule),
  );
  if (threads.size === 0) return;
  await lock(tx, "thread", [...threads.keys()]);
  const threadIds = distinct(runs.map(({ threadId }) => threadId));
  const turns = compileSelection(rule.workspace, {
    projects: distinct(runs.map(({ project }) => project)),
    threadIds,
    isRoot: true,
  });
  const [{ rows: counted }, stored] = await Promise.all([
    sql<{ project: number; threadId: string; turns: number; lastEnd: number }>`
      select project, thread_id, count(*) as turns, max(end_time) as last_end from runs
      where ${turns} and end_time is not null group by 1, 2`.execute(tx),
    tx
      .selectFrom("evaluations")
      .selectAll()
      .where("id", "in", [...threads.keys()])
      .execute(),
  ]);
  const before = indexBy(stored, ({ id }) => id);

  const rows = counted.flatMap(({ turns, lastEnd, ...thread }): Evaluation | [] => {
    const id = evaluationId(subjectIdOf(rule, { id: "", ...thread }), rule);
    const [run, old] = [threads.get(id), before.get(id)];
    if (!run || old?.turns === turns) return [];
    const fresh = newEvaluation(rule, run, isBackfill, now);
    const quietAt = (isBackfill ? Math.min(lastEnd, now) : now) + rule.idleSeconds * second;
    return {
      ...fresh,
      ...(old && {
        runId: old.runId,
        startTime: old.startTime,
        hasActed: old.hasActed,
        revision: old.revision + 1,
      }),
      threadId: thread.threadId,
      turns,
      readyAt: fresh.readyAt && Math.max(quietAt, fresh.readyAt),
    };
  });
  await insertRows(tx, "evaluations", rows, { replaceBy: ["id"] });
}
