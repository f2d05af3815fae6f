/** How rules hear of runs: in the transaction that stores them, or once their trace has settled. */
import type { Scope } from "../access/context.ts";
import type { Sql } from "../db/tables.ts";
import { noteScoreChanges } from "../feedback/changes.ts";
import { groupBy } from "../lib/collections.ts";
import { nowMicros, second } from "../lib/time.ts";
import type { Jobs } from "../queue/job-worker.ts";
import { enqueue } from "../queue/jobs.ts";
import { loadRuns } from "../runs/query/find.ts";
import type { Draft } from "../runs/storage/draft.ts";
import { lockTraces } from "../runs/storage/store.ts";
import type { Run, StoredRun } from "../runs/tables.ts";
import { admit } from "./admit.ts";
import { match, type Watcher, watchersOf } from "./match.ts";
import { canMatch, looksBeyondRun, selectionOf } from "./selection.ts";
import { evaluationId } from "./tables.ts";

declare module "../queue/jobs.ts" {
  interface JobKinds {
    matchTrace: { traceId: string };
  }
}

const settleTime = 2 * second;
/** OpenTelemetry sends a root last, so a span that stands in for it is given longer before a judge is paid. */
const standInTime = 12 * second;

const standsIn = ({ isRoot, isOrphan }: StoredRun): boolean => isRoot === 1 && isOrphan === 1;
/** A model call's messages may follow it, as OpenTelemetry log records. */
const lacksReply = (run: StoredRun): boolean =>
  run.runType === "llm" && run.endTime !== null && run.outputPreview === null && run.error === null;
const awaitsMore = (run: StoredRun): boolean => standsIn(run) || lacksReply(run);

export async function matchStoredRuns(tx: Sql, workspace: number, touched: Draft[]): Promise<void> {
  const runs = touched.map(({ run }) => run);
  const watchers = await watchersOf(tx, runs);
  if (watchers.length === 0) return;
  const finished = runs.filter(canMatch);
  const matches = await match(
    tx,
    watchers.filter((rule) => !looksBeyondRun(rule)),
    finished.filter((run) => !awaitsMore(run)),
  );
  await admit(tx, matches);
  await withdrawStandIns(
    tx,
    watchers,
    touched
      .filter(({ run, stored }) => stored?.isRoot && !run.isRoot)
      .map(({ run }) => run)
      .filter(canMatch),
  );

  const unsettled = new Set(watchers.filter(looksBeyondRun).map(({ watched }): number | null => watched));
  await matchLater(
    tx,
    workspace,
    runs.filter((run) => awaitsMore(run) || unsettled.has(run.project)),
  );
}

/** Each late run pushes its trace's job back. */
export function matchLater(tx: Sql, workspace: number, runs: StoredRun[]): Promise<void> {
  const jobs = Array.from(
    groupBy(runs, ({ traceId }) => traceId),
    ([traceId, members]) => ({
      key: traceId,
      payload: { traceId },
      readyAt: nowMicros() + (members.some(awaitsMore) ? standInTime : settleTime),
    }),
  );
  return enqueue(tx, workspace, "matchTrace", jobs);
}

export function matchTraces({ workspace }: Scope, { finish }: Jobs<{ traceId: string }>): Promise<void> {
  return finish(async (tx, traces) => {
    await lockTraces(tx, workspace, traces);
    const runs = await runsOfEndedTraces(
      tx,
      workspace,
      traces.map(({ traceId }) => traceId),
    );
    await admit(tx, await match(tx, await watchersOf(tx, runs), runs));
  });
}

/** A filter on a trace says nothing sure until its root has ended. */
export async function runsOfEndedTraces(handle: Sql, workspace: number, traceIds: string[]): Promise<Run[]> {
  const runs = (await loadRuns(handle, workspace, { traceIds })).filter(canMatch);
  const ended = new Set(runs.filter(({ isRoot }) => isRoot).map(({ traceId }) => traceId));
  return runs.filter(({ traceId }) => ended.has(traceId));
}

/** The real root has come after all. What its stand-in was given as a root would count the trace twice. */
async function withdrawStandIns(tx: Sql, watchers: Watcher[], demoted: Run[]): Promise<void> {
  if (demoted.length === 0) return;
  for (const { rule, runs: still } of await match(tx, watchers, demoted)) {
    if (looksBeyondRun(rule) && !selectionOf(rule).isRoot) continue;
    const runIds = demoted.filter((run) => !still.includes(run)).map(({ id }) => id);
    await tx
      .deleteFrom("evaluations")
      .where(
        "id",
        "in",
        runIds.map((id) => evaluationId(id, rule)),
      )
      .execute();
    const withdrawn = await tx
      .deleteFrom("feedback")
      .where("runId", "in", runIds)
      .where("ruleId", "=", rule.id)
      .where("correction", "is", null)
      .returningAll()
      .execute();
    await noteScoreChanges(tx, rule.workspace, withdrawn);
  }
}
