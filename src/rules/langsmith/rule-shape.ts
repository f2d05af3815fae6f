import type { Context } from "../../access/context.ts";
import { findEvaluators } from "../../evaluators/evaluators.ts";
import { findVersions } from "../../evaluators/versions.ts";
import { distinct } from "../../lib/collections.ts";
import type { JsonObject } from "../../lib/json.ts";
import { formatTime } from "../../lib/time.ts";
import { findRules } from "../rules.ts";
import type { SourceView } from "../source.ts";
import type { Rule } from "../tables.ts";
import { type BackfillView, type RuleView, viewBackfills, viewRule } from "../views.ts";
import { toWireActions } from "./actions.ts";
import { toWireCode, toWireFewShot, toWireStructured } from "./definition.ts";

export function toWireSource(source: SourceView | undefined): JsonObject {
  const word = source?.type === "project" ? "session" : "dataset";
  return source ? { [`${word}_id`]: source.id, [`${word}_name`]: source.name } : {};
}

export function toWireSpendLimit({ capInForceUsd, weekSpendUsd }: RuleView): JsonObject | null {
  if (capInForceUsd === null) return null;
  return {
    limit_usd: capInForceUsd,
    window: "weekly",
    utilization_pct: capInForceUsd > 0 ? (100 * weekSpendUsd) / capInForceUsd : 100,
  };
}

/** A rule here has one evaluator. A LangSmith rule with several inline ones is a rule and its companions. */
export async function withCompanions(context: Context, rule: Rule): Promise<Rule[]> {
  return [
    rule,
    ...(await findRules(context, { parentId: rule.id })).filter(({ kind }) => kind !== "fallback"),
  ];
}

function toWireBackfill(backfill: BackfillView | undefined): JsonObject {
  if (!backfill) return {};
  const { id, from, status, queued, waiting } = backfill;
  return {
    backfill_id: id,
    backfill_from: formatTime(from),
    backfill_status: { finding: "running", scoring: "running", done: "completed", cancelled: "cancelled" }[
      status
    ],
    backfill_progress: status === "done" ? 1 : queued > 0 ? (queued - waiting) / queued : 0,
  };
}

export async function toWireRule(context: Context, rule: Rule): Promise<JsonObject> {
  const evaluatorIds = distinct((await withCompanions(context, rule)).map(({ evaluatorId }) => evaluatorId));
  const [view, evaluators, [backfill]] = await Promise.all([
    viewRule(context, rule),
    findEvaluators(context, evaluatorIds),
    viewBackfills(context, rule, 1),
  ]);
  const versions = await findVersions(
    context,
    "id",
    evaluators.map(({ versionId }) => versionId),
  );
  const definitions = evaluatorIds.map(
    (id) => versions.find(({ evaluatorId }) => evaluatorId === id)?.definition,
  );
  const [judges, programs] = [
    definitions.filter((one) => one?.kind === "judge"),
    definitions.filter((one) => one?.kind === "code"),
  ];
  return {
    evaluator_version: 3,
    ...JSON.parse(rule.details),
    id: rule.id,
    tenant_id: context.workspaceId,
    display_name: rule.name,
    ...{ session_id: null, dataset_id: null, ...toWireSource(view.source) },
    is_enabled: view.isEnabled,
    sampling_rate: rule.samplingRate,
    filter: rule.filter,
    trace_filter: rule.traceFilter,
    tree_filter: rule.treeFilter,
    group_by: rule.kind === "thread" ? "thread_id" : null,
    idle_seconds: rule.kind === "thread" ? rule.idleSeconds : undefined,
    evaluator_id: rule.evaluatorId,
    evaluator_name: view.evaluator?.name ?? null,
    evaluators: judges.length > 0 ? judges.map(toWireStructured) : null,
    code_evaluators: programs.length > 0 ? programs.map(toWireCode) : null,
    ...(judges[0] && toWireFewShot(judges[0])),
    ...toWireActions(view.actions),
    ...toWireBackfill(backfill),
    spend_limit: view.weeklyCapUsd === null ? null : toWireSpendLimit(view),
    effective_spend_limit: toWireSpendLimit(view),
    spend_usd: view.weekSpendUsd,
    trace_count: view.weekJudged,
    created_at: formatTime(rule.createdAt),
    updated_at: formatTime(rule.modifiedAt),
  };
}
