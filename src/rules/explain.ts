/** Why a run has, or lacks, each rule's score. */
import { sql } from "kysely";
import { z } from "zod";
import type { Scope } from "../access/context.ts";
import { indexBy } from "../lib/collections.ts";
import { keyedJobId } from "../queue/jobs.ts";
import { findProjects } from "../runs/projects/projects.ts";
import { loadRuns } from "../runs/query/find.ts";
import type { Project, Run } from "../runs/tables.ts";
import { subjectIdOf } from "./admit.ts";
import { findRules } from "./rules.ts";
import { looksBeyondRun, selectionOf } from "./selection.ts";
import { type Evaluation, evaluationId, type Rule, statuses } from "./tables.ts";
import { evaluationView, ruleView, viewEvaluation, viewRules } from "./views.ts";

export const explanationView = z.object({
  rule: ruleView,
  status: z.enum([...statuses, "unmatched"]),
  explanation: z.string(),
  evaluation: evaluationView.nullable(),
});

export async function explainRun(scope: Scope, run: Run): Promise<z.output<typeof explanationView>[]> {
  const [project] = await findProjects(scope, "serial", [run.project]);
  if (!project) return [];
  const sources = project.datasetId ? [project.id, project.datasetId] : [project.id];
  const rules = (
    await Promise.all(sources.map((sourceId) => findRules(scope, { sourceId, deleted: "either" })))
  ).flat();
  const kindOf = (rule: Rule): Pick<Rule, "kind"> =>
    (rule.kind === "fallback" && rules.find(({ id }) => id === rule.parentId)) || rule;
  const ids = rules.map((rule) => evaluationId(subjectIdOf(kindOf(rule), run), rule));
  const rows = indexBy(
    await scope.db.read.selectFrom("evaluations").selectAll().where("id", "in", ids).execute(),
    ({ rule }) => rule,
  );
  const relevant = rules.filter(
    ({ serial, kind, deletedAt }) => rows.has(serial) || (deletedAt === null && kind !== "fallback"),
  );
  const views = indexBy(await viewRules(scope, relevant), ({ id }) => id);

  const explanations: z.output<typeof explanationView>[] = [];
  for (const rule of relevant) {
    const [row, view] = [rows.get(rule.serial), views.get(rule.id)];
    if (!view) continue;
    const explanation = row ? describe(rule, row, run) : await whyUnmatched(scope, rule, run, project);
    explanations.push({
      rule: view,
      status: row?.status ?? "unmatched",
      explanation,
      evaluation: row ? viewEvaluation(row) : null,
    });
  }
  return explanations;
}

const owners = {
  evaluator: "The evaluator failed",
  data: "This run could not be judged",
  infrastructure: "The infrastructure failed",
};

function describe(rule: Rule, { status, fault, reason, threadId, runId }: Evaluation, run: Run): string {
  if (status === "sampledOut")
    return `It matched, but was not in the sample. The rule takes ${Number((rule.samplingRate * 100).toPrecision(6))}%.`;
  if (status === "failed" && fault) return `${owners[fault]}: ${reason}`;
  if (status === "scored") {
    if (rule.evaluatorId === null) return "It matched, and the rule's actions fired.";
    return runId === run.id
      ? "It matched and was scored."
      : "Its thread was scored. The scores are on the last turn.";
  }
  if (status !== "waiting") return reason ?? "";
  if (!rule.isEnabled) return "It is waiting for the rule to be resumed.";
  if (reason) return `It will be tried again. ${reason}`;
  return threadId === null
    ? "It is waiting to be scored."
    : `It is waiting until the thread has been quiet for ${rule.idleSeconds} seconds.`;
}

async function whyUnmatched(
  { db, workspace }: Scope,
  rule: Rule,
  run: Run,
  project: Project,
): Promise<string> {
  if (run.isJudgeTrace) return "It is a judge's own trace, which no rule matches.";
  if (selectionOf(rule).isRoot && !run.isRoot) return "The rule takes root runs only.";
  if (run.endTime === null) return "The run has not ended.";
  if (rule.kind === "thread" && run.threadId === null)
    return "The run is in no thread: its metadata has no thread_id or session_id.";
  for (const [field, label] of [
    ["filter", "filter"],
    ["traceFilter", "trace filter"],
    ["treeFilter", "tree filter"],
  ] as const) {
    const only = { ids: [run.id], [field]: selectionOf(rule)[field] };
    if (!rule[field] || (await loadRuns(db.read, workspace, only)).length > 0) continue;
    return rule.kind === "composite"
      ? "It has none of the composite's parts."
      : `It did not match this ${label}: ${rule[field]}`;
  }
  if (rule.dataset !== null && project.registeredAt < rule.since)
    return "The experiment began before the rule was attached. Score the experiment to include it.";
  if (!rule.isEnabled) return "The rule is paused. Resume it, then backfill to score this run.";
  if (run.endTime >= rule.since && (looksBeyondRun(rule) || run.isOrphan) && (await isUnsettled(db, run)))
    return "It matches, and the rule is waiting for its trace to settle.";
  return "It matches now, but arrived before the rule was attached or changed, or while it was paused. Backfill to score it.";
}

async function isUnsettled(db: Scope["db"], { workspace, traceId }: Run): Promise<boolean> {
  const [job, endedRoot] = await Promise.all([
    db.read
      .selectFrom("jobs")
      .select("id")
      .where("id", "=", keyedJobId("matchTrace", workspace, traceId))
      .executeTakeFirst(),
    db.read
      .selectFrom("runs")
      .select("id")
      .where("traceId", "=", traceId)
      .where("workspace", "=", workspace)
      .where(sql<boolean>`+is_root = 1 and end_time is not null`)
      .executeTakeFirst(),
  ]);
  return Boolean(job) || !endedRoot;
}
