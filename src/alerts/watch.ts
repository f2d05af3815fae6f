/** What an alert watches, and when that counts as trouble. */
import { z } from "zod";
import type { Scope } from "../access/context.ts";
import { getEvaluator } from "../evaluators/evaluators.ts";
import { readScoreKeys } from "../feedback/keys.ts";
import { scoreSources } from "../feedback/tables.ts";
import { invalid } from "../lib/errors.ts";
import { limits } from "../lib/limits.ts";
import { name, reference } from "../lib/schemas.ts";
import { counted } from "../lib/text.ts";
import { getRule } from "../rules/rules.ts";
import type { Rule } from "../rules/tables.ts";
import { getProject } from "../runs/projects/projects.ts";
import { checkCriteria } from "../runs/selection-input.ts";
import type { Project } from "../runs/tables.ts";
import { formatIn, metricNames, metrics } from "./metrics.ts";
import { settleScorer, usualEvaluator } from "./series.ts";

const minutes = z.int().min(0).max(limits.alertMinutes);
const comparison = z.enum(["above", "below"]);

export const watchInput = z.object({
  metric: z.enum(metricNames),
  project: reference.nullish(),
  rule: reference.nullish().describe("For backlog and cap, in place of the project"),
  key: name.nullish().describe("For score and coverage"),
  source: z
    .enum(scoreSources)
    .nullish()
    .describe("Whose scores. By default, those that the charts show first"),
  evaluator: reference
    .nullish()
    .describe("Whose scores, where evaluators share the key. By default, the one that gave the most"),
  filter: z.string().max(limits.filterLength).nullish().describe("Tests each root run"),
  method: z.enum(["threshold", "drift"]).default("threshold"),
  comparison: comparison.nullish().describe("Which way is trouble. By default, the way that is worse"),
  threshold: z.number().nullish().describe("A score, a share from 0 to 1, seconds, dollars or runs"),
  windowMinutes: minutes.min(1).default(60),
  delayMinutes: minutes.default(5).describe("How long a run is given to end and be scored"),
  recoveryMinutes: minutes.default(5).describe("How long all must be well for an incident to end"),
  minCount: z.int().min(5).default(20).describe("A window with fewer values changes nothing"),
  percentile: z.number().gt(0).lt(100).default(95).describe("For latency"),
  baselineCount: z
    .int()
    .min(50)
    .max(10_000)
    .default(500)
    .describe("For drift: how many values set what is normal"),
  tolerance: z
    .number()
    .min(0)
    .lt(1)
    .default(0.05)
    .describe("For drift: the share of the range that it may worsen by"),
});

export const watchView = watchInput.extend({ project: z.string(), comparison });

/** With ids in place of names, and nothing left open. */
export type Watch = z.output<typeof watchView>;

export interface Target {
  watch: Watch;
  project: Project;
  rule: Rule | null;
  evaluatorName: string | null;
}

/** An alert that was made before its key had scores takes its evaluator from the first that come. */
export async function targetOf(scope: Scope, watch: Watch): Promise<Target> {
  const project = await getProject(scope, watch.project);
  const evaluator =
    watch.evaluator ??
    (watch.source === "evaluator" ? await usualEvaluator(scope, project, watch.key as string) : null);
  return {
    watch: { ...watch, evaluator },
    project,
    evaluatorName: evaluator && (await getEvaluator(scope, evaluator, { evenIfDeleted: true })).name,
    rule: watch.rule ? await getRule(scope, watch.rule, { evenIfDeleted: true }) : null,
  };
}

function checkWatch({ metric, method, threshold, filter, ...given }: z.output<typeof watchInput>): void {
  const { needs, unit, isTypical } = metrics[metric];
  if (needs && !given[needs]) throw invalid(`An alert on ${metric} needs a ${needs}`);
  if (needs !== "rule" && !given.project) throw invalid(`An alert on ${metric} needs a project`);
  if (needs === "rule" && filter)
    throw invalid(`An alert on ${metric} follows its rule's filter, and takes no other`);
  if (method === "drift" && !isTypical) throw invalid("Drift is for score, coverage, errors and latency");
  if (method === "threshold" && metric !== "cap" && threshold == null)
    throw invalid(`An alert on ${metric} needs a threshold${isTypical ? ", or the drift method" : ""}`);
  if (method === "threshold" && unit === "share" && (Number(threshold) < 0 || Number(threshold) > 1))
    throw invalid(`A threshold on ${metric} is a share, from 0 to 1 (100%)`);
  checkCriteria({ rootsOnly: true, filter: filter ?? undefined });
}

export async function settleWatch(scope: Scope, given: z.output<typeof watchInput>): Promise<Target> {
  checkWatch(given);
  const { needs } = metrics[given.metric];
  const rule = needs === "rule" ? await getRule(scope, given.rule as string) : null;
  if (rule?.project === null) throw invalid(`"${rule.name}" is a dataset's rule, and alerts watch projects`);
  const project = await getProject(scope, rule?.sourceId ?? (given.project as string));
  const key = needs === "key" ? (given.key as string) : null;
  const contract = key ? (await readScoreKeys(scope.db.read, scope.workspace, [key])).current(key) : null;
  const isLowBad = given.metric === "coverage" || (key && contract?.direction !== "lower");
  const watch: Watch = {
    ...given,
    project: project.id,
    rule: rule?.id ?? null,
    key,
    ...(key ? await settleScorer(scope, project, key, given) : { source: null, evaluator: null }),
    filter: given.filter?.trim() || null,
    comparison: given.comparison ?? (isLowBad ? "below" : "above"),
    threshold: given.method === "drift" ? null : (given.threshold ?? 0),
  };
  return targetOf(scope, watch);
}

/** The start of a sentence. */
export function nameOfMeasure({ watch: { metric, key, percentile }, rule, evaluatorName }: Target): string {
  if (metric === "latency") return `Latency (p${percentile})`;
  if (metric === "cap") return `What the cap of "${rule?.name}" left unscored this week`;
  const subject = key ?? rule?.name;
  const giver = evaluatorName && evaluatorName !== key ? ` from "${evaluatorName}"` : "";
  return metrics[metric].label + (subject ? ` of "${subject}"` : "") + giver;
}

export function describeWatch(target: Target): string {
  const { metric, method, comparison, threshold, windowMinutes } = target.watch;
  if (metric === "cap" && threshold === 0) return `"${target.rule?.name}" reaches its cap`;
  if (method === "drift") return `${nameOfMeasure(target)} drifts ${comparison} its baseline`;
  const window = target.rule ? "" : ` over ${counted(windowMinutes, "minute")}`;
  return `${nameOfMeasure(target)} is ${comparison} ${formatIn[metrics[metric].unit](threshold as number)}${window}`;
}
