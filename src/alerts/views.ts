import { z } from "zod";
import type { Scope } from "../access/context.ts";
import { destinationView, viewDestination } from "../access/outbound/destinations.ts";
import { groupBy } from "../lib/collections.ts";
import { micros } from "../lib/schemas.ts";
import { minute, nowMicros } from "../lib/time.ts";
import { type Reading, reading } from "./assessment.ts";
import { type Alert, incidentEvents, noticeStatuses } from "./tables.ts";
import { describeWatch, targetOf, watchView } from "./watch.ts";

export const alertView = z.object({
  id: z.string(),
  name: z.string(),
  projectName: z.string(),
  watch: watchView,
  description: z.string(),
  state: z.enum(["ok", "firing", "unknown", "paused"]).describe("Unknown while there is too little to go on"),
  reading: reading.nullable().describe("Of the last check"),
  destinations: z.array(destinationView),
  createdAt: micros,
  modifiedAt: micros,
});

/** An alert whose checks keep failing must not go on showing that all is well. */
function lastReading(alert: Alert): Reading | null {
  const last: Reading | null = JSON.parse(alert.reading ?? "null");
  if (!last || nowMicros() - last.time < 5 * minute) return last;
  return { ...last, isKnown: false, text: "Its checks are overdue. The server's log may say why." };
}

export async function viewAlert(scope: Scope, alert: Alert): Promise<z.output<typeof alertView>> {
  const { id, name, isEnabled, createdAt, modifiedAt } = alert;
  const target = await targetOf(scope, JSON.parse(alert.watch));
  const [open] = await listIncidents(scope, { alertId: id, open: true, limit: 1 });
  const last = lastReading(alert);
  return {
    ...{ id, name, createdAt, modifiedAt },
    projectName: target.project.name,
    watch: target.watch,
    description: describeWatch(target),
    state: !isEnabled ? "paused" : open ? "firing" : last?.isKnown ? "ok" : "unknown",
    reading: last,
    destinations: JSON.parse(alert.destinations).map(viewDestination),
  };
}

export const incidentSpan = z.object({
  openedAt: micros,
  summary: z.string(),
  path: z.string().describe("The web app's page with its runs"),
  resolvedAt: micros.nullable(),
  resolution: z.string().nullable(),
});

export const incidentView = incidentSpan.extend({
  id: z.string(),
  alertId: z.string(),
  alertName: z.string(),
  notices: z.array(
    z.object({
      event: z.enum(incidentEvents),
      label: z.string(),
      status: z.enum(noticeStatuses),
      error: z.string().nullable(),
    }),
  ),
});

/** Newest first. */
export async function listIncidents(
  { db, workspace }: Scope,
  { alertId, open, limit }: { alertId?: string; open: boolean; limit: number },
): Promise<z.output<typeof incidentView>[]> {
  let query = db.read
    .selectFrom("incidents")
    .innerJoin("alerts", "alerts.id", "incidents.alertId")
    .select(["incidents.id", "alertId", "alerts.name as alertName"])
    .select(["openedAt", "summary", "path", "resolvedAt", "resolution"])
    .where("incidents.workspace", "=", workspace);
  if (alertId) query = query.where("alertId", "=", alertId);
  if (open) query = query.where("resolvedAt", "is", null);
  const incidents = await query.orderBy("openedAt", "desc").limit(limit).execute();
  const ids = incidents.map(({ id }) => id);
  const notices = await db.read
    .selectFrom("notices")
    .select(["incidentId", "event", "label", "status", "error"])
    .where("incidentId", "in", ids)
    .orderBy("id")
    .execute();
  const noticesOf = groupBy(notices, ({ incidentId }) => incidentId);
  return incidents.map((incident) => ({
    ...incident,
    notices: (noticesOf.get(incident.id) ?? []).map(({ incidentId: _, ...notice }) => notice),
  }));
}
