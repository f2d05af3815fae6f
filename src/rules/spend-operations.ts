import { z } from "zod";
import type { Scope } from "../access/context.ts";
import { operation } from "../access/operation.ts";
import { findEvaluators } from "../evaluators/evaluators.ts";
import { distinct, groupBy, indexBy } from "../lib/collections.ts";
import { invalid } from "../lib/errors.ts";
import { toCostUnits, toDollars } from "../lib/money.ts";
import { micros } from "../lib/schemas.ts";
import { day, formatDate, nowMicros, startOfDay, startOfWeek } from "../lib/time.ts";
import { addUp } from "../spend/ledger.ts";
import { readSpend } from "../spend/report.ts";
import { changeSpendSettings, readSpendSettings } from "../spend/settings.ts";
import type { SpendRow } from "../spend/tables.ts";
import { findRules } from "./rules.ts";
import { capUsd } from "./settings.ts";
import { describeSources, sourceView } from "./source.ts";

const named = z.object({ id: z.string(), name: z.string() }).nullable();

const totalsView = z.object({
  calls: z.number(),
  judged: z.number(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  costUsd: z
    .number()
    .nullable()
    .describe("Of the metered calls. Null if there were calls, and none was metered"),
  unmeteredCalls: z.number().describe("The model has no price, or nothing reported the call's usage"),
});

function totalsOf(rows: SpendRow[]): z.output<typeof totalsView> {
  const { calls, subjects, inputTokens, outputTokens, cost, unmeteredCalls } = addUp(rows);
  return {
    calls,
    judged: subjects,
    inputTokens,
    outputTokens,
    costUsd: calls > 0 && unmeteredCalls === calls ? null : toDollars(cost),
    unmeteredCalls,
  };
}

const payerView = totalsView.extend({
  purpose: z.string().describe('"rule", or what else the calls were for, such as "test"'),
  rule: named,
  evaluator: named,
  source: sourceView.nullable(),
});

async function byPayer(scope: Scope, rows: SpendRow[]): Promise<z.output<typeof payerView>[]> {
  const [rules, evaluators, sources] = await Promise.all([
    findRules(scope, { ids: distinct(rows.map(({ account }) => account)), deleted: "either" }),
    findEvaluators(scope, distinct(rows.map(({ evaluatorId }) => evaluatorId))),
    describeSources(scope, distinct(rows.map(({ sourceId }) => sourceId))),
  ]);
  const names = indexBy(
    [...rules, ...evaluators].map(({ id, name }) => ({ id, name })),
    ({ id }) => id,
  );
  return Array.from(
    groupBy(rows, ({ account, evaluatorId }) => `${account} ${evaluatorId}`).values(),
    (own) => {
      const { account, evaluatorId, sourceId } = own[0] as SpendRow;
      const purpose = z.uuid().safeParse(account).success ? "rule" : account;
      return {
        purpose,
        rule: names.get(account) ?? null,
        evaluator: names.get(evaluatorId) ?? null,
        source: sources.get(sourceId) ?? null,
        ...totalsOf(own),
      };
    },
  ).sort((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0));
}

const mostDays = 1100;

export const spendOperations = {
  report: operation({
    summary: "What Plumbline's own model calls cost, by day and model and by who made them. Days are in UTC",
    permission: "read",
    input: z.object({
      from: micros.optional().describe("Monday of this week unless given"),
      to: micros.optional().describe("Now unless given"),
    }),
    output: z.object({
      defaultWeeklyCapUsd: z.number().nullable(),
      total: totalsView,
      days: z.array(
        totalsView.extend({
          date: z.string(),
          model: z.string().nullable().describe("Null on a day with no calls"),
        }),
      ),
      payers: z.array(payerView),
    }),
    async handler(context, input) {
      const [from, to] = [startOfDay(input.from ?? startOfWeek(nowMicros())), input.to ?? nowMicros() + 1];
      const length = Math.ceil((to - from) / day);
      if (length < 1 || length > mostDays) throw invalid(`A report covers 1 to ${mostDays} days`);
      const [rows, { weeklyCap }] = await Promise.all([
        readSpend(context, { from, to }),
        readSpendSettings(context.db.read, context.workspace),
      ]);
      const byDay = groupBy(rows, (row) => row.day);
      const days = Array.from({ length }, (_, index) => from + index * day).flatMap((start) => {
        const models: [string | null, SpendRow[]][] = [
          ...groupBy(byDay.get(start) ?? [], ({ model }) => model),
        ];
        if (models.length === 0) models.push([null, []]);
        return models.map(([model, own]) => ({ date: formatDate(start), model, ...totalsOf(own) }));
      });
      return {
        defaultWeeklyCapUsd: toDollars(weeklyCap),
        total: totalsOf(rows),
        days,
        payers: await byPayer(context, rows),
      };
    },
  }),

  setDefaultCap: operation({
    summary: "Set the weekly cap of each rule that has none of its own. Null removes it",
    permission: "admin",
    input: z.object({ weeklyCapUsd: capUsd.nullable() }),
    output: z.object({}),
    async handler({ db, workspace }, { weeklyCapUsd }) {
      await changeSpendSettings(db, workspace, () => ({ weeklyCap: toCostUnits(weeklyCapUsd) }));
      return {};
    },
  }),
};
