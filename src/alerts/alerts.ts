import type { Scope } from "../access/context.ts";
import type { Sql } from "../db/tables.ts";
import { conflict, notFound } from "../lib/errors.ts";
import { parseId } from "../lib/ids.ts";
import { nowMicros } from "../lib/time.ts";
import type { Jobs } from "../queue/job-worker.ts";
import { applyTurn, queueCheck } from "./check.ts";
import type { Alert } from "./tables.ts";

/** By id, or else by name. */
export async function getAlert({ db, workspace }: Scope, reference: string): Promise<Alert> {
  const [alert, another] = await db.read
    .selectFrom("alerts")
    .selectAll()
    .where("workspace", "=", workspace)
    .where("project", "is not", null)
    .where((eb) => eb("name", "=", reference).or("id", "=", parseId(reference) ?? ""))
    .execute();
  if (!alert) throw notFound(`Alert ${reference}`);
  if (another) throw conflict(`Several alerts are named "${reference}". Give its id.`);
  return alert;
}

/** Forgets the baseline, and ends the open incident. Queuing a check first stops one that is under way. */
export async function startAfresh(tx: Sql, alert: Alert, why: string): Promise<void> {
  await queueCheck(tx, alert);
  await tx.updateTable("alerts").set({ memory: null, reading: null }).where("id", "=", alert.id).execute();
  await applyTurn(tx, alert, { event: "resolved", time: nowMicros(), text: why });
}

export async function removeAlert(tx: Sql, alert: Alert, why: string): Promise<void> {
  await startAfresh(tx, alert, why);
  await tx.deleteFrom("alerts").where("id", "=", alert.id).execute();
}

export function dropOrphanedAlerts({ workspace }: Scope, { finish }: Jobs<unknown>): Promise<void> {
  return finish(async (tx) => {
    const orphans = tx
      .selectFrom("alerts")
      .selectAll()
      .where("workspace", "=", workspace)
      .where("project", "is", null);
    for (const alert of await orphans.execute()) await removeAlert(tx, alert, "The project was deleted.");
  });
}
