import type { Context } from "../access/context.ts";
import { flag, type Sql } from "../db/tables.ts";
import type { Version } from "../evaluators/evaluator.ts";
import { getEvaluator } from "../evaluators/evaluators.ts";
import { currentVersion } from "../evaluators/versions.ts";
import { invalid } from "../lib/errors.ts";
import { newId } from "../lib/ids.ts";
import { toCostUnits } from "../lib/money.ts";
import { nowMicros } from "../lib/time.ts";
import { compileSelection } from "../runs/query/selection.ts";
import { settleActions } from "./actions/actions.ts";
import { reviewQueueId } from "./actions/queue-action.ts";
import { attachmentWarnings, checkAttachment } from "./attachment.ts";
import { detachRules, findRules } from "./rules.ts";
import { selectionOf } from "./selection.ts";
import type { RuleSettings } from "./settings.ts";
import type { Source } from "./source.ts";
import type { Rule } from "./tables.ts";

const defaultIdleSeconds = 600;

/** A rule with nothing said of it yet, which is not stored. */
export async function blankRule({ db }: Context, source: Source): Promise<Rule> {
  const now = nowMicros();
  return {
    ...source,
    serial: await db.reserveSerials(),
    id: newId(),
    name: "",
    evaluatorId: null,
    kind: "run",
    parentId: null,
    samplingRate: 1,
    filter: null,
    traceFilter: null,
    treeFilter: null,
    idleSeconds: defaultIdleSeconds,
    isEnabled: 1,
    weeklyCap: null,
    actions: "{}",
    fallback: null,
    details: "{}",
    since: now,
    createdAt: now,
    modifiedAt: now,
    deletedAt: null,
  };
}

export interface RulePlan {
  rule: Rule;
  warnings: string[];
  write(tx: Sql): Promise<void>;
}

/** `version` stands for an evaluator that will be stored in the same transaction. */
export type RuleChanges = Partial<RuleSettings> & { version?: Version };

/** Applies and checks changes, and returns the write. What is left out stays as it is. */
export async function planRule(context: Context, before: Rule, changes: RuleChanges): Promise<RulePlan> {
  const rule = await withChanges(context, before, changes);
  compileSelection(rule.workspace, selectionOf(rule));
  const isNewAttachment = rule.evaluatorId !== before.evaluatorId || rule.weeklyCap !== before.weeklyCap;
  const version =
    changes.version ??
    (rule.evaluatorId && isNewAttachment ? await currentVersion(context, rule.evaluatorId) : null);
  if (version) await checkAttachment(context, rule, version);
  if (version && (version.definition.kind === "composite") !== (rule.kind === "composite")) {
    throw invalid(
      "A composite belongs to the project or dataset that it was made for, and cannot be attached",
    );
  }
  const standby = await planFallback(context, rule, standbyOf(before) !== standbyOf(rule));

  return {
    rule,
    warnings: version ? await attachmentWarnings(context, rule, version, rule.id) : [],
    async write(tx) {
      const { deletedAt: _, since: __, ...settings } = rule;
      await tx
        .insertInto("rules")
        .values(rule)
        .onConflict((conflict) => conflict.column("serial").doUpdateSet(settings))
        .execute();
      await tx
        .updateTable("rules")
        .set({ isEnabled: rule.isEnabled })
        .where("parentId", "=", rule.id)
        .execute();
      await standby?.(tx);
    },
  };
}

async function withChanges(context: Context, rule: Rule, changes: RuleChanges): Promise<Rule> {
  const { evaluator, version, kind, isEnabled, weeklyCapUsd, actions, fallback } = changes;
  if (kind && kind !== rule.kind && rule.name !== "")
    throw invalid(`A ${rule.kind} rule cannot become a ${kind} rule. Make a new one.`);
  const text = (field: "filter" | "traceFilter" | "treeFilter"): string | null =>
    changes[field] === undefined ? rule[field] : changes[field]?.trim() || null;
  const idOf = async (reference: string): Promise<string> => (await getEvaluator(context, reference)).id;
  return {
    ...rule,
    name: changes.name ?? rule.name,
    evaluatorId:
      version?.evaluatorId ??
      (evaluator === undefined ? rule.evaluatorId : evaluator && (await idOf(evaluator))),
    kind: kind ?? rule.kind,
    samplingRate: changes.samplingRate ?? rule.samplingRate,
    filter: text("filter"),
    traceFilter: text("traceFilter"),
    treeFilter: text("treeFilter"),
    idleSeconds: changes.idleSeconds ?? rule.idleSeconds,
    isEnabled: flag(isEnabled ?? rule.isEnabled),
    weeklyCap: weeklyCapUsd === undefined ? rule.weeklyCap : toCostUnits(weeklyCapUsd),
    actions: actions ? JSON.stringify(await settleActions(context, rule, actions)) : rule.actions,
    fallback:
      fallback === undefined
        ? rule.fallback
        : fallback &&
          JSON.stringify({
            evaluator: fallback.evaluator && (await idOf(fallback.evaluator)),
            queue: fallback.queue && (await reviewQueueId(context, fallback.queue)),
          }),
    modifiedAt: nowMicros(),
  };
}

const standbyOf = ({ fallback }: Rule): string | undefined => JSON.parse(fallback ?? "{}").evaluator;

async function planFallback(
  context: Context,
  rule: Rule,
  hasChanged: boolean,
): Promise<RulePlan["write"] | null> {
  if (!hasChanged) return null;
  const evaluator = standbyOf(rule);
  if (evaluator === rule.evaluatorId) throw invalid("An evaluator cannot be its own fallback");
  if (rule.kind === "fallback") throw invalid("A fallback cannot have a fallback of its own");
  const old = (await findRules(context, { parentId: rule.id })).filter(({ kind }) => kind === "fallback");
  const { workspace, project, dataset, sourceId } = rule;
  const blank: Rule = {
    ...(await blankRule(context, { workspace, project, dataset, sourceId })),
    kind: "fallback",
    parentId: rule.id,
    isEnabled: rule.isEnabled,
  };
  const plan = evaluator
    ? await planRule(context, blank, { name: `${rule.name} (fallback)`, evaluator })
    : null;
  return async (tx) => {
    await detachRules(tx, old);
    await plan?.write(tx);
  };
}

export async function saveRule(context: Context, before: Rule, changes: RuleChanges): Promise<RulePlan> {
  const plan = await planRule(context, before, changes);
  await context.db.write(plan.write);
  return plan;
}
