/** Each alert has one job, which queues its successor. A check whose job was replaced, as by an edit, cannot commit. */
import type { Scope } from "../access/context.ts";
import type { Sql } from "../db/tables.ts";
import { newId } from "../lib/ids.ts";
import { minute, nowMicros } from "../lib/time.ts";
import type { Jobs } from "../queue/job-worker.ts";
import { enqueue } from "../queue/jobs.ts";
import type { Assessment, Period, Turn } from "./assessment.ts";
import { assessDrift } from "./drift.ts";
import { announce } from "./notices.ts";
import type { Alert } from "./tables.ts";
import { assessThreshold } from "./threshold.ts";
import { type Target, targetOf } from "./watch.ts";

declare module "../queue/jobs.ts" {
  interface JobKinds {
    checkAlert: { id: string };
  }
}

export const queueCheck = (tx: Sql, { id, workspace }: Alert, readyAt?: number): Promise<void> =>
  enqueue(tx, workspace, "checkAlert", [{ key: id, payload: { id }, readyAt }]);

export function assess(
  scope: Scope,
  target: Target,
  period: Period,
  memory: string | null,
): Promise<Assessment<object>> {
  const method = target.watch.method === "drift" ? assessDrift : assessThreshold;
  return method(scope, target, period, JSON.parse(memory ?? "null"));
}

export async function applyTurn(tx: Sql, alert: Alert, turn: Turn): Promise<void> {
  const { id: alertId, workspace, destinations } = alert;
  const incident = await (turn.event === "opened"
    ? tx
        .insertInto("incidents")
        .values({
          id: newId(),
          workspace,
          alertId,
          destinations,
          summary: turn.text,
          path: turn.path,
          openedAt: turn.time,
        })
        .returningAll()
    : tx
        .updateTable("incidents")
        .set({ resolvedAt: turn.time, resolution: turn.text })
        .where("alertId", "=", alertId)
        .where("workspace", "=", workspace)
        .where("resolvedAt", "is", null)
        .returningAll()
  ).executeTakeFirst();
  if (incident) await announce(tx, alert, incident);
}

export async function checkAlert(scope: Scope, { payloads, finish }: Jobs<{ id: string }>): Promise<void> {
  const alert = await scope.db.read
    .selectFrom("alerts")
    .leftJoin("incidents", (join) => join.onRef("alertId", "=", "alerts.id").on("resolvedAt", "is", null))
    .selectAll("alerts")
    .select("incidents.id as incidentId")
    .where("alerts.id", "=", (payloads[0] as { id: string }).id)
    .where("alerts.workspace", "=", scope.workspace)
    .executeTakeFirst();
  if (!alert?.isEnabled || alert.project === null) return;
  const now = nowMicros();
  const target = await targetOf(scope, JSON.parse(alert.watch));
  const period = { from: now, to: now, isOpen: alert.incidentId !== null };
  const { turns, reading, memory } = await assess(scope, target, period, alert.memory);
  await finish(async (tx) => {
    await tx
      .updateTable("alerts")
      .set({
        watch: JSON.stringify(target.watch),
        memory: JSON.stringify(memory),
        reading: JSON.stringify(reading),
      })
      .where("id", "=", alert.id)
      .execute();
    for (const turn of turns) await applyTurn(tx, alert, turn);
    await queueCheck(tx, alert, now + minute);
  });
}
