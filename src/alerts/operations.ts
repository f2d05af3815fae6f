import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { operation } from "../access/operation.ts";
import { type Destination, destinationsInput, settleDestinations } from "../access/outbound/destinations.ts";
import { send } from "../access/outbound/send.ts";
import { flag } from "../db/tables.ts";
import { invalid } from "../lib/errors.ts";
import { newId } from "../lib/ids.ts";
import { name, reference } from "../lib/schemas.ts";
import { nowMicros } from "../lib/time.ts";
import { getProject } from "../runs/projects/projects.ts";
import { getAlert, removeAlert, startAfresh } from "./alerts.ts";
import { queueCheck } from "./check.ts";
import { nameAlert, toMessage } from "./notices.ts";
import type { Alert } from "./tables.ts";
import { alertView, incidentView, listIncidents, viewAlert } from "./views.ts";
import { settleWatch, watchInput } from "./watch.ts";

const one = z.object({ alert: reference });
const settings = z.object({
  name,
  watch: watchInput,
  destinations: destinationsInput.optional(),
  isEnabled: z.boolean().optional(),
});

export const alertOperations = {
  list: operation({
    summary: "List alerts, each with its state",
    permission: "read",
    input: z.object({ project: reference.optional() }),
    output: z.object({ alerts: z.array(alertView) }),
    async handler(context, { project }) {
      let query = context.db.read
        .selectFrom("alerts")
        .selectAll()
        .where("workspace", "=", context.workspace)
        .where("project", "is not", null);
      if (project) query = query.where("project", "=", (await getProject(context, project)).serial);
      const alerts = await query.orderBy("id").execute();
      return { alerts: await Promise.all(alerts.map((alert) => viewAlert(context, alert))) };
    },
  }),

  get: operation({
    summary: "One alert, with its last reading",
    permission: "read",
    input: one,
    output: alertView,
    handler: async (context, { alert }) => viewAlert(context, await getAlert(context, alert)),
  }),

  create: operation({
    summary: "Make an alert, which is checked every minute",
    permission: "write",
    input: settings,
    output: alertView,
    async handler(context, { name, destinations = [], isEnabled = true, ...input }) {
      const { watch, project } = await settleWatch(context, input.watch);
      const alert: Alert = {
        id: newId(),
        workspace: context.workspace,
        project: project.serial,
        name,
        watch: JSON.stringify(watch),
        destinations: JSON.stringify(settleDestinations(context, destinations)),
        isEnabled: flag(isEnabled),
        memory: null,
        reading: null,
        createdAt: nowMicros(),
        modifiedAt: nowMicros(),
      };
      await context.db.write(async (tx) => {
        await tx.insertInto("alerts").values(alert).execute();
        await queueCheck(tx, alert);
      });
      return viewAlert(context, alert);
    },
  }),

  update: operation({
    summary:
      "Change, pause or resume an alert. A pause, or a change to what it watches, ends its open incident",
    permission: "write",
    input: settings.partial().extend(one.shape),
    output: alertView,
    async handler(context, { name, destinations, isEnabled, ...input }) {
      const before = await getAlert(context, input.alert);
      const target = input.watch && (await settleWatch(context, input.watch));
      const changes = {
        name,
        project: target?.project.serial,
        watch: target && JSON.stringify(target.watch),
        destinations:
          destinations &&
          JSON.stringify(settleDestinations(context, destinations, JSON.parse(before.destinations))),
        isEnabled: isEnabled === undefined ? undefined : flag(isEnabled),
        modifiedAt: nowMicros(),
      };
      await context.db.write(async (tx) => {
        if (isEnabled === false) await startAfresh(tx, before, "The alert was paused.");
        else if (target && !isDeepStrictEqual(target.watch, JSON.parse(before.watch)))
          await startAfresh(tx, before, "The alert was changed.");
        else await queueCheck(tx, before);
        await tx.updateTable("alerts").set(changes).where("id", "=", before.id).execute();
      });
      return viewAlert(context, await getAlert(context, before.id));
    },
  }),

  reset: operation({
    summary: "End an alert's open incident, and take recent traffic as the baseline of drift",
    permission: "write",
    input: one,
    output: alertView,
    async handler(context, input) {
      const alert = await getAlert(context, input.alert);
      await context.db.write((tx) => startAfresh(tx, alert, "The alert was reset."));
      return viewAlert(context, await getAlert(context, alert.id));
    },
  }),

  delete: operation({
    summary: "Delete an alert with its incidents. Its destinations hear that the open one has ended",
    permission: "write",
    input: one,
    output: z.object({}),
    async handler(context, input) {
      const alert = await getAlert(context, input.alert);
      await context.db.write((tx) => removeAlert(tx, alert, "The alert was deleted."));
      return {};
    },
  }),

  check: operation({
    summary: "Have an alert checked now, and not at its next minute",
    permission: "write",
    input: one,
    output: z.object({}),
    async handler(context, input) {
      const alert = await getAlert(context, input.alert);
      await context.db.write((tx) => queueCheck(tx, alert));
      return {};
    },
  }),

  test: operation({
    summary:
      "Send a test to each of an alert's destinations, once. On PagerDuty it is resolved straight away",
    permission: "write",
    input: one,
    output: z.object({ results: z.array(z.object({ label: z.string(), error: z.string().nullable() })) }),
    async handler(context, input) {
      const alert = await getAlert(context, input.alert);
      const destinations: Destination[] = JSON.parse(alert.destinations);
      if (destinations.length === 0) throw invalid(`"${alert.name}" has no destination to test`);
      const incident = {
        id: newId(),
        summary: "This is a test. Nothing is wrong.",
        path: `/alerts/${alert.id}`,
        ...{ openedAt: nowMicros(), resolvedAt: null, resolution: null },
      };
      const results = destinations.map(async (to) => {
        const message = toMessage(context.origin, {
          id: newId(),
          event: "test",
          alert: nameAlert(alert),
          incident,
        });
        let failure = await send(context, to, message);
        if (to.type === "pagerduty") failure ??= await send(context, to, { ...message, resolves: true });
        return { label: to.label, error: failure?.reason ?? null };
      });
      return { results: await Promise.all(results) };
    },
  }),

  incidents: operation({
    summary: "Incidents, newest first, with what became of each notice",
    permission: "read",
    input: one
      .partial()
      .extend({ open: z.boolean().default(false), limit: z.int().min(1).max(1000).default(100) }),
    output: z.object({ incidents: z.array(incidentView) }),
    handler: async (context, { alert, ...query }) => ({
      incidents: await listIncidents(context, {
        ...query,
        alertId: alert && (await getAlert(context, alert)).id,
      }),
    }),
  }),
};
