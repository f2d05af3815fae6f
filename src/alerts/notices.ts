/** Telling destinations that an incident has opened or ended. */
import type { Destination } from "../access/outbound/destinations.ts";
import { afterTry } from "../access/outbound/retries.ts";
import { type Message, send } from "../access/outbound/send.ts";
import type { JobScope } from "../access/surface.ts";
import { insertRows } from "../db/bulk.ts";
import type { Sql } from "../db/tables.ts";
import { newId } from "../lib/ids.ts";
import { formatTime, nowMicros, second } from "../lib/time.ts";
import type { Jobs } from "../queue/job-worker.ts";
import { enqueue, keyedJobId } from "../queue/jobs.ts";
import type { Alert, Incident, Notice } from "./tables.ts";
import type { Watch } from "./watch.ts";

/** It holds all that is sent, so that the end of an incident is told even if its alert is deleted. */
interface News {
  id: string;
  event: Notice["event"] | "test";
  alert: { id: string; name: string; metric: string; project_id: string };
  incident: Pick<Incident, "id" | "summary" | "path" | "openedAt" | "resolvedAt" | "resolution">;
}

interface Delivery extends News {
  destination: Destination;
  failures: number;
}

declare module "../queue/jobs.ts" {
  interface JobKinds {
    sendNotice: Delivery;
  }
}

export function nameAlert({ id, name, watch }: Alert): News["alert"] {
  const { metric, project }: Watch = JSON.parse(watch);
  return { id, name, metric, project_id: project };
}

export function toMessage(origin: string, { id, event, alert, incident }: News): Message {
  const [text, link] = [incident.resolution ?? incident.summary, origin + incident.path];
  return {
    id,
    title: `${{ opened: "Alert", resolved: "Resolved", test: "Test" }[event]}: ${alert.name}`,
    text,
    link,
    topic: incident.id,
    resolves: event === "resolved",
    body: {
      type: `incident.${event}`,
      alert,
      incident: {
        id: incident.id,
        opened_at: formatTime(incident.openedAt),
        resolved_at: formatTime(incident.resolvedAt),
      },
      text,
      link,
    },
  };
}

const keyOf = ({ incident, destination }: Delivery, event: News["event"]): string =>
  `${incident.id} ${destination.id} ${event}`;

const queueDelivery = (tx: Sql, workspace: number, payload: Delivery, readyAt?: number): Promise<void> =>
  enqueue(tx, workspace, "sendNotice", [
    { payload, readyAt, key: keyOf(payload, payload.event), lane: payload.destination.id },
  ]);

export async function announce(
  tx: Sql,
  alert: Alert,
  { destinations, ...incident }: Incident,
): Promise<void> {
  const { workspace } = alert;
  const event = incident.resolvedAt === null ? "opened" : "resolved";
  for (const destination of JSON.parse(destinations) as Destination[]) {
    const id = newId();
    await insertRows(tx, "notices", [
      {
        id,
        workspace,
        incidentId: incident.id,
        event,
        label: destination.label,
        status: "waiting",
        error: null,
      },
    ]);
    await queueDelivery(tx, workspace, {
      id,
      event,
      alert: nameAlert(alert),
      incident,
      destination,
      failures: 0,
    });
  }
}

export async function sendNotice(
  scope: JobScope,
  { payloads, signal, finish }: Jobs<Delivery>,
): Promise<void> {
  const { db, workspace, origin } = scope;
  const delivery = payloads[0] as Delivery;
  const { id, event, destination, failures } = delivery;
  // An end that overtook its beginning would leave PagerDuty's alert open for good.
  const opening = db.read
    .selectFrom("jobs")
    .select("id")
    .where("id", "=", keyedJobId("sendNotice", workspace, keyOf(delivery, "opened")));
  if (event === "resolved" && (await opening.executeTakeFirst()))
    return finish((tx) => queueDelivery(tx, workspace, delivery, nowMicros() + 5 * second));

  const { retryAt, error } = afterTry(
    await send(scope, destination, toMessage(origin, delivery), signal),
    failures,
  );
  await finish(async (tx) => {
    if (retryAt) await queueDelivery(tx, workspace, { ...delivery, failures: failures + 1 }, retryAt);
    await tx
      .updateTable("notices")
      .set({ status: retryAt ? "waiting" : error ? "failed" : "sent", error })
      .where("id", "=", id)
      .where("workspace", "=", workspace)
      .execute();
  });
}
