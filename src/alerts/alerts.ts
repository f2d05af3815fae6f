import type { Scope } from "../access/context.ts";
import type { Sql } from "../db/tables.ts";
import { conflict, notFound } from "../lib/errors.ts";
import { parseId } from "../lib/ids.ts";
import { nowMicros } from "../lib/time.ts";
import { applyTurn, queueCheck } from "./check.ts";
import type { Alert } from "./tables.ts";

/** By id, or else by name. */
export async function getAlert({ db, workspace }: Scope, reference: string): Promise<Alert> {
  const [alert, another] = await db.read
    .selectFrom("alerts")
    .selectAll()
    .where("workspace", "=", workspace)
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
