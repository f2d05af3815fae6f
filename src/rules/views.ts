import { z } from "zod";
import type { Scope } from "../access/context.ts";
import { findEvaluators } from "../evaluators/evaluators.ts";
import { faults } from "../evaluators/outcome.ts";
import { distinct, groupBy, indexBy } from "../lib/collections.ts";
import { toDollars } from "../lib/money.ts";
import { micros } from "../lib/schemas.ts";
import { nowMicros, startOfWeek } from "../lib/time.ts";
import { addUp } from "../spend/ledger.ts";
import { readSpend } from "../spend/report.ts";
import { readSpendSettings } from "../spend/settings.ts";
import { actionsView, viewActions } from "./actions/actions.ts";
import { stillWaiting } from "./backfill.ts";
import { ruleFallback } from "./fallback.ts";
import { describeSources, sourceView } from "./source.ts";
import { type Evaluation, type Rule, ruleKinds, statuses } from "./tables.ts";

export const ruleView = z.object({
  id: z.string(),
  name: z.string(),
  kind: z.enum(ruleKinds),
  parentId: z.string().nullable(),
  source: sourceView,
  evaluator: z.object({ id: z.string(), name: z.string(), kind: z.string() }).nullable(),
  samplingRate: z.number(),
  filter: z.string().nullable(),
  traceFilter: z.string().nullable(),
  treeFilter: z.string().nullable(),
  idleSeconds: z.number(),
  isEnabled: z.boolean(),
  weeklyCapUsd: z.number().nullable().describe("Its own"),
  capInForceUsd: z.number().nullable().describe("Its own, else the workspace's default"),
  weekSpendUsd: z.number().describe("Since Monday 00:00 UTC, as the cap counts it"),
  weekJudged: z.number(),
  actions: actionsView,
  fallback: ruleFallback.nullable(),
  createdAt: micros,
  modifiedAt: micros,
  deletedAt: micros.nullable(),
});

export type RuleView = z.output<typeof ruleView>;

export async function viewRules(scope: Scope, rules: Rule[]): Promise<RuleView[]> {
  const [sources, evaluators, spend, { weeklyCap: defaultCap }] = await Promise.all([
    describeSources(scope, distinct(rules.map(({ sourceId }) => sourceId))),
    findEvaluators(scope, distinct(rules.map(({ evaluatorId }) => evaluatorId))),
    readSpend(scope, { from: startOfWeek(nowMicros()), accounts: rules.map(({ id }) => id) }),
    readSpendSettings(scope.db.read, scope.workspace),
  ]);
  const evaluatorOf = indexBy(
    evaluators.map(({ id, name, kind }) => ({ id, name, kind })),
    ({ id }): string | null => id,
  );
  const spendOf = groupBy(spend, ({ account }) => account);
  return rules.flatMap((rule) => {
    const {
      id,
      name,
      kind,
      parentId,
      samplingRate,
      filter,
      traceFilter,
      treeFilter,
      idleSeconds,
      createdAt,
      modifiedAt,
      deletedAt,
    } = rule;
    const [source, week] = [sources.get(rule.sourceId), addUp(spendOf.get(id) ?? [])];
    if (!source) return [];
    return {
      ...{ id, name, kind, parentId, source, samplingRate, filter, traceFilter, treeFilter, idleSeconds },
      evaluator: evaluatorOf.get(rule.evaluatorId) ?? null,
      isEnabled: rule.isEnabled === 1,
      weeklyCapUsd: toDollars(rule.weeklyCap),
      capInForceUsd: toDollars(rule.weeklyCap ?? defaultCap),
      weekSpendUsd: toDollars(week.cost + week.assumedCost),
      weekJudged: week.subjects,
      actions: viewActions(rule),
      fallback: JSON.parse(rule.fallback ?? "null"),
      ...{ createdAt, modifiedAt, deletedAt },
    };
  });
}

export const viewRule = async (scope: Scope, rule: Rule): Promise<RuleView> =>
  (await viewRules(scope, [rule]))[0] as RuleView;

export const evaluationView = z.object({
  runId: z.string(),
  threadId: z.string().nullable(),
  status: z.enum(statuses),
  fault: z.enum(faults).nullable().describe("Whose failure it is"),
  reason: z.string().nullable(),
  log: z.string().nullable().describe("What code printed and its traceback, or a judge's unreadable reply"),
  revision: z.number(),
  attempts: z.number(),
  versionId: z.string().nullable(),
  evaluatorRunId: z.string().nullable().describe("The judge's own trace"),
  costUsd: z.number().nullable(),
  finishedAt: micros.nullable(),
});

export const viewEvaluation = (row: Evaluation): z.output<typeof evaluationView> =>
  evaluationView.parse({ ...row, costUsd: toDollars(row.cost) });

export const backfillView = z.object({
  id: z.string(),
  from: micros.nullable(),
  to: micros.nullable(),
  rescores: z.boolean(),
  status: z.enum(["finding", "scoring", "done", "cancelled"]),
  queued: z.number(),
  waiting: z.number(),
  createdAt: micros,
});

export type BackfillView = z.output<typeof backfillView>;

/** Newest first. */
export async function viewBackfills({ db }: Scope, rule: Rule, limit: number): Promise<BackfillView[]> {
  const backfills = await db.read
    .selectFrom("backfills")
    .selectAll()
    .where("rule", "=", rule.serial)
    .orderBy("id", "desc")
    .limit(limit)
    .execute();
  const views = backfills.map(async (backfill): Promise<BackfillView> => {
    const { id, fromTime, toTime, queued, createdAt, scannedAt, cancelledAt } = backfill;
    const { count } = await db.read
      .selectFrom("evaluations")
      .select(({ fn }) => fn.countAll<number>().as("count"))
      .where(stillWaiting(backfill))
      .executeTakeFirstOrThrow();
    const waiting = cancelledAt ? 0 : Math.min(count, queued);
    const status = cancelledAt ? "cancelled" : !scannedAt ? "finding" : waiting > 0 ? "scoring" : "done";
    return {
      id,
      from: fromTime || null,
      to: toTime === Number.MAX_SAFE_INTEGER ? null : toTime,
      rescores: backfill.rescores === 1,
      status,
      queued,
      waiting,
      createdAt,
    };
  });
  return Promise.all(views);
}
