import { z } from "zod";
import type { Context } from "../../access/context.ts";
import { endpoint } from "../../access/endpoint.ts";
import { findEvaluators } from "../../evaluators/evaluators.ts";
import { distinct, groupBy, indexBy } from "../../lib/collections.ts";
import { badRequest } from "../../lib/errors.ts";
import type { JsonObject } from "../../lib/json.ts";
import { toDollars } from "../../lib/money.ts";
import { id } from "../../lib/schemas.ts";
import { day, formatDate, parseTime, week } from "../../lib/time.ts";
import { addUp } from "../../spend/ledger.ts";
import { readSpend } from "../../spend/report.ts";
import type { SpendRow } from "../../spend/tables.ts";
import { viewEvaluators } from "../evaluators/views.ts";
import { findRules } from "../rules.ts";
import { describeSources } from "../source.ts";
import { viewRules } from "../views.ts";
import { evaluatorFilters, passesFilters } from "./evaluators.ts";
import { toWireSource, toWireSpendLimit } from "./rule-shape.ts";

const query = evaluatorFilters.extend({
  period_start: z.string().default(""),
  group_by: z.string().optional(),
  evaluator_id: id.optional(),
  session_id: id.optional(),
  dataset_id: id.optional(),
});

type Query = z.output<typeof query>;

const groupings = new Map<string, "evaluatorId" | "sourceId" | "account">([
  ["evaluator", "evaluatorId"],
  ["resource", "sourceId"],
  ["run_rule", "account"],
]);

function readQuery({ period_start, group_by, evaluator_id, session_id, dataset_id }: Query): {
  start: number;
  field: "evaluatorId" | "sourceId" | "account";
} {
  const start = parseTime(period_start);
  if (start === null || formatDate(start) !== period_start)
    throw badRequest("period_start must be a date, such as 2026-03-02");
  if ([group_by, evaluator_id, session_id, dataset_id].filter(Boolean).length !== 1) {
    throw badRequest("Give exactly one of group_by, evaluator_id, session_id and dataset_id");
  }
  const field = groupings.get(group_by ?? "run_rule");
  if (!field) throw badRequest(`group_by must be one of ${[...groupings.keys()].join(", ")}`);
  return { start, field };
}

async function reportWeek(context: Context, input: Query): Promise<JsonObject> {
  const { start, field } = readQuery(input);
  const source = input.session_id ?? input.dataset_id;
  const rows = await readSpend(context, {
    from: start - week,
    to: start + week,
    evaluatorId: input.evaluator_id,
    sourceIds: source ? [source] : input.resource_id,
  });
  const [evaluators, rules, sources] = await Promise.all([
    findEvaluators(context, distinct(rows.map(({ evaluatorId }) => evaluatorId))).then((found) =>
      viewEvaluators(context, found),
    ),
    findRules(context, { ids: distinct(rows.map(({ account }) => account)), deleted: "either" }).then(
      (found) => viewRules(context, found),
    ),
    describeSources(context, distinct(rows.map(({ sourceId }) => sourceId))),
  ]);
  const evaluatorOf = indexBy(
    evaluators.filter((evaluator) => passesFilters(evaluator, { ...input, resource_id: undefined })),
    ({ id }) => id,
  );
  const ruleOf = indexBy(rules, ({ id }) => id);
  const between = (own: SpendRow[], from: number, to: number): { spend_usd: number; trace_count: number } => {
    const { cost, subjects } = addUp(own.filter((row) => row.day >= from && row.day < to));
    return { spend_usd: toDollars(cost), trace_count: subjects };
  };

  const wanted = rows.filter((row) => evaluatorOf.has(row.evaluatorId) && row[field] !== "");
  const groups = Array.from(
    groupBy(wanted, (row) =>
      field === "account" ? `${row.account} ${row.evaluatorId}` : row[field],
    ).values(),
    (own) => {
      const { evaluatorId, sourceId, account } = own[0] as SpendRow;
      const rule = field === "account" ? ruleOf.get(account) : undefined;
      const [current, previous] = [between(own, start, start + week), between(own, start - week, start)];
      return {
        ...(field !== "sourceId" && {
          evaluator_id: evaluatorId,
          evaluator_name: evaluatorOf.get(evaluatorId)?.name,
        }),
        ...(field !== "evaluatorId" && toWireSource(sources.get(sourceId))),
        ...(rule && { run_rule_id: rule.id, run_rule_name: rule.name, spend_limit: toWireSpendLimit(rule) }),
        total_spend_usd: current.spend_usd,
        total_trace_count: current.trace_count,
        prev_total_spend_usd: previous.spend_usd,
        prev_total_trace_count: previous.trace_count,
        days: Array.from({ length: 7 }, (_, index) => start + index * day).map((from) => ({
          date: formatDate(from),
          ...between(own, from, from + day),
        })),
      };
    },
  );
  return {
    period_start: formatDate(start),
    period_end: formatDate(start + week),
    groups: groups.sort((a, b) => b.total_spend_usd - a.total_spend_usd),
  };
}

export const spendEndpoints = [
  endpoint({
    route: "GET /platform/evaluators/spend",
    permission: "read",
    input: query,
    handler: reportWeek,
  }),
];
