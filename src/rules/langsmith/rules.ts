import { z } from "zod";
import type { Context } from "../../access/context.ts";
import { endpoint } from "../../access/endpoint.ts";
import { invalid } from "../../lib/errors.ts";
import type { JsonObject } from "../../lib/json.ts";
import { id, listOf } from "../../lib/schemas.ts";
import { formatTime } from "../../lib/time.ts";
import { readActionLog } from "../actions/log.ts";
import { startBackfill } from "../backfill.ts";
import { listEvaluations, spanOf } from "../ledger.ts";
import { triggerRule } from "../requeue.ts";
import { detachRules, findRules, getRule } from "../rules.ts";
import { blankRule } from "../save-rule.ts";
import { getSource } from "../source.ts";
import type { Rule } from "../tables.ts";
import { toWireRule, withCompanions } from "./rule-shape.ts";
import { saveWireRule, wireRule } from "./save-rule.ts";

const listing = z.object({
  id: listOf(id).optional(),
  session_id: id.optional(),
  project_id: id.optional(),
  dataset_id: id.optional(),
  evaluator_id: id.optional(),
  name_contains: z.string().default(""),
  type: z.enum(["session", "dataset", "PROJECT", "DATASET"]).optional(),
});

async function listRules(context: Context, input: z.output<typeof listing>): Promise<JsonObject[]> {
  const rules = await findRules(context, {
    ids: input.id,
    sourceId: input.session_id ?? input.project_id ?? input.dataset_id,
    evaluatorIds: input.evaluator_id ? [input.evaluator_id] : undefined,
  });
  const isWanted = ({ kind, parentId, name, dataset }: Rule): boolean =>
    kind !== "composite" &&
    parentId === null &&
    name.toLowerCase().includes(input.name_contains.toLowerCase()) &&
    (!input.type || (input.type.toLowerCase() === "dataset") === (dataset !== null));
  return Promise.all(rules.filter(isWanted).map((rule) => toWireRule(context, rule)));
}

const outcomes = { scored: "success", skipped: "skipped", capped: "skipped", failed: "error" } as const;
const actionFields: Record<string, string> = {
  dataset: "add_to_dataset",
  queue: "add_to_annotation_queue",
  webhook: "webhooks",
  pagerduty: "alerts",
};

/** One entry for each run, with a field for each thing that the rule did with it. */
async function readLogs(context: Context, rule: Rule, limit: number): Promise<JsonObject[]> {
  const entries = new Map<string, JsonObject>();
  const note = (
    runId: string,
    time: number | null,
    field: string,
    outcome: string,
    message: string | null,
    log?: string | null,
  ): void => {
    const result = { outcome, payload: message === null && !log ? null : { error: message, log } };
    entries.set(runId, {
      rule_id: rule.id,
      run_id: runId,
      application_time: formatTime(time),
      ...entries.get(runId),
      [field]: result,
    });
  };
  for (const member of (await withCompanions(context, rule)).filter(({ evaluatorId }) => evaluatorId)) {
    const { rows } = await listEvaluations(
      context.db.read,
      await spanOf(context, member),
      ["scored", "skipped", "capped", "failed"],
      limit,
    );
    for (const { runId, finishedAt, status, reason, log } of rows)
      note(runId, finishedAt, "evaluators", outcomes[status as keyof typeof outcomes], reason, log);
  }
  for (const { runId, createdAt, action, error } of (
    await readActionLog(context.db.read, rule, limit)
  ).reverse()) {
    note(runId, createdAt, actionFields[action] ?? action, error ? "error" : "success", error);
  }
  return [...entries.values()];
}

export const ruleEndpoints = [
  endpoint({
    route: "POST /runs/rules",
    permission: "write",
    input: wireRule,
    async handler(context, input) {
      if (!input.session_id === !input.dataset_id) throw invalid("Give either a session_id or a dataset_id");
      const source = await getSource(context, {
        project: input.session_id ?? undefined,
        dataset: input.dataset_id ?? undefined,
      });
      const { rule, warnings } = await saveWireRule(
        context,
        await blankRule(context, source),
        input,
        input.backfill_from,
      );
      return { ...(await toWireRule(context, rule)), warnings };
    },
  }),
  endpoint({ route: "GET /runs/rules", permission: "read", input: listing, handler: listRules }),
  endpoint({
    route: "GET /v2/runs/rules",
    permission: "read",
    input: listing,
    async handler(context, input) {
      const items = (await listRules(context, input)).map(({ session_id, session_name, ...rule }) => ({
        ...rule,
        project_id: session_id,
        project_name: session_name,
      }));
      return { items, next_cursor: null };
    },
  }),
  endpoint({
    route: "GET /runs/rules/:id",
    permission: "read",
    input: z.object({ id }),
    handler: async (context, { id }) => toWireRule(context, await getRule(context, id)),
  }),
  endpoint({
    route: "PATCH /runs/rules/:id",
    permission: "write",
    input: wireRule.partial().extend({ id }),
    async handler(context, input) {
      const before = await getRule(context, input.id);
      if ((input.session_id ?? input.dataset_id ?? before.sourceId) !== before.sourceId)
        throw invalid("A rule cannot move to another project or dataset. Make a new one.");
      const { rule, warnings } = await saveWireRule(context, before, input);
      return { ...(await toWireRule(context, rule)), warnings };
    },
  }),
  endpoint({
    route: "DELETE /runs/rules/:id",
    permission: "write",
    input: z.object({ id }),
    async handler(context, { id }) {
      const rule = await getRule(context, id);
      await context.db.write((tx) => detachRules(tx, [rule]));
    },
  }),
  endpoint({
    route: "POST /runs/rules/:id/trigger",
    permission: "write",
    input: z.object({ id }),
    async handler(context, { id }) {
      const rule = await getRule(context, id);
      for (const member of await withCompanions(context, rule)) await triggerRule(context.db, member);
      return toWireRule(context, rule);
    },
  }),
  endpoint({
    route: "GET /runs/rules/:id/logs",
    permission: "read",
    input: z.object({ id, limit: z.coerce.number().int().min(1).max(1440).default(720) }),
    handler: async (context, { id, limit }) => readLogs(context, await getRule(context, id), limit),
  }),
  endpoint({
    route: "POST /runs/experiments/:id/evaluate",
    permission: "write",
    input: z.object({ id, rule_id: id }),
    async handler(context, input) {
      const rule = await getRule(context, input.rule_id);
      const [project] = (await spanOf(context, rule, { experiment: input.id })).projects;
      const members = await withCompanions(context, rule);
      await context.db.write(async (tx) => {
        for (const member of members) await startBackfill(tx, member, { project });
      });
    },
  }),
];
