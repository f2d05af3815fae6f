/** Runs a rule over past runs, a page at a time, behind live traffic. */
import { sql } from "kysely";
import type { Scope } from "../access/context.ts";
import { allOf, always, type Condition, isOneOf } from "../db/filter-sql.ts";
import { flag, type Sql } from "../db/tables.ts";
import { invalid, notFound } from "../lib/errors.ts";
import { newId } from "../lib/ids.ts";
import { nowMicros } from "../lib/time.ts";
import type { Jobs } from "../queue/job-worker.ts";
import { enqueue } from "../queue/jobs.ts";
import { findRuns } from "../runs/query/find.ts";
import { admit, subjectIdOf } from "./admit.ts";
import { cancelled, cancelWaiting, requeue } from "./requeue.ts";
import { canMatch, isSampled, selectionOf } from "./selection.ts";
import { projectsOf } from "./source.ts";
import { type Backfill, evaluationId, type Rule } from "./tables.ts";

interface Step {
  backfillId: string;
  cursor: string | null;
}

declare module "../queue/jobs.ts" {
  interface JobKinds {
    backfill: Step;
  }
}

const runsPerStep = 2000;

export interface BackfillRange {
  from?: number;
  to?: number;
  /** The serial of one experiment. */
  project?: number;
  rescore?: boolean;
}

export async function startBackfill(
  tx: Sql,
  rule: Rule,
  { from = 0, to = Number.MAX_SAFE_INTEGER, project, rescore }: BackfillRange,
): Promise<Backfill> {
  if (rule.kind === "fallback")
    throw invalid("A fallback takes only what its rule could not score. Backfill that rule.");
  if (from >= to) throw invalid("A backfill must start before it ends");
  const backfill: Backfill = {
    id: newId(),
    workspace: rule.workspace,
    rule: rule.serial,
    project: project ?? null,
    fromTime: from,
    toTime: to,
    rescores: flag(rescore),
    queued: 0,
    createdAt: nowMicros(),
    scannedAt: null,
    cancelledAt: null,
  };
  await tx.insertInto("backfills").values(backfill).execute();
  await enqueue(tx, rule.workspace, "backfill", [{ payload: { backfillId: backfill.id, cursor: null } }]);
  return backfill;
}

export async function continueBackfill(
  { db, workspace }: Scope,
  { payloads, finish }: Jobs<Step>,
): Promise<void> {
  const { backfillId, cursor } = payloads[0] as Step;
  const backfill = await db.read
    .selectFrom("backfills")
    .selectAll()
    .where("id", "=", backfillId)
    .executeTakeFirst();
  if (!backfill || backfill.cancelledAt !== null) return;
  const rule = await db.read
    .selectFrom("rules")
    .selectAll()
    .where("serial", "=", backfill.rule)
    .executeTakeFirstOrThrow();
  const projects = backfill.project === null ? await projectsOf(db.read, rule) : [backfill.project];
  const selection = { ...selectionOf(rule), projects, from: backfill.fromTime, to: backfill.toTime };
  const page = await findRuns(db.read, workspace, selection, { limit: runsPerStep, cursor });
  const runs = page.runs.filter(canMatch);
  const sampled = isOneOf(
    sql`id`,
    runs.filter((run) => isSampled(rule, run)).map((run) => evaluationId(subjectIdOf(rule, run), rule)),
  );

  await finish(async (tx) => {
    // Taking the row first orders this step with a cancellation.
    const open = tx.updateTable("backfills").where("id", "=", backfillId).where("cancelledAt", "is", null);
    if (
      !(await open
        .set({ scannedAt: page.nextCursor ? null : nowMicros() })
        .returning("id")
        .executeTakeFirst())
    )
      return;
    const unscored: Condition = sql`(status = 'sampledOut' or (status = 'skipped' and reason = ${cancelled}))`;
    // A thread can come up on several pages, and is rescored on the first.
    const stale: Condition = sql`(status <> 'waiting' and coalesce(finished_at, 0) < ${backfill.createdAt})`;
    await requeue(tx, allOf([sampled, backfill.rescores ? stale : unscored]), { isBackfill: true });
    await admit(tx, [{ rule, runs }], true);
    const queued = tx
      .selectFrom("evaluations")
      .select(({ fn }) => fn.countAll<number>().as("count"))
      .where(sampled)
      .where(sql<boolean>`+ready_at is not null`);
    await open.set({ queued: sql`queued + ${queued}` }).execute();
    if (page.nextCursor)
      await enqueue(tx, workspace, "backfill", [{ payload: { backfillId, cursor: page.nextCursor } }]);
  });
}

/** Its evaluations that have not ended. */
export function stillWaiting({ rule, project, fromTime, toTime }: Backfill): Condition {
  const range: Condition = sql`rule = ${rule} and is_backfill = 1 and ready_at is not null and start_time >= ${fromTime} and start_time < ${toTime}`;
  return allOf([range, project === null ? always : sql`+project = ${project}`]);
}

export function cancelBackfill({ db, workspace }: Scope, id: string): Promise<number> {
  return db.write(async (tx) => {
    const backfill = await tx
      .updateTable("backfills")
      .set({ cancelledAt: nowMicros() })
      .where("id", "=", id)
      .where("workspace", "=", workspace)
      .returningAll()
      .executeTakeFirstOrThrow(() => notFound(`Backfill ${id}`));
    return cancelWaiting(tx, stillWaiting(backfill));
  });
}
