/** Runs as operations return them. */
import { z } from "zod";
import type { Scope } from "../access/context.ts";
import { feedbackByRun } from "../feedback/feedback.ts";
import { scoreView, toScoreView } from "../feedback/score-view.ts";
import { rawJson } from "../lib/json.ts";
import { toDollars } from "../lib/money.ts";
import { micros } from "../lib/schemas.ts";
import { hour, nowMicros } from "../lib/time.ts";
import { attachmentsByRun, attachmentView, type Reader } from "./attachments.ts";
import { projectsOfRuns } from "./projects/projects.ts";
import { readPayloads } from "./storage/payloads.ts";
import { type Project, type Run, runTypes, type Totals } from "./tables.ts";

export const usageView = z.object({
  inputTokens: z.number().nullable(),
  outputTokens: z.number().nullable(),
  totalTokens: z.number().nullable(),
  cachedTokens: z.number().nullable(),
  reasoningTokens: z.number().nullable(),
  costUsd: z.number().nullable().describe("Of the calls that have a price"),
  unpricedCalls: z.number(),
});

export function toUsageView(totals: Totals): z.output<typeof usageView> {
  const { inputTokens, outputTokens, totalTokens, cachedTokens, reasoningTokens } = totals;
  return {
    inputTokens,
    outputTokens,
    totalTokens,
    cachedTokens,
    reasoningTokens,
    costUsd: toDollars(totals.totalCost),
    unpricedCalls: totals.unpricedCalls ?? 0,
  };
}

export const runSummary = z.object({
  id: z.string(),
  traceId: z.string(),
  parentId: z.string().nullable(),
  projectId: z.string(),
  isRoot: z.boolean(),
  name: z.string(),
  runType: z.enum(runTypes),
  status: z.enum(["success", "error", "running", "incomplete"]),
  startTime: micros,
  endTime: micros.nullable(),
  firstTokenTime: micros.nullable(),
  inputPreview: z.string().nullable(),
  outputPreview: z.string().nullable(),
  errorPreview: z.string().nullable(),
  tags: z.array(z.string()),
  model: z.string().nullable(),
  threadId: z.string().nullable(),
  userId: z.string().nullable(),
  exampleId: z.string().nullable(),
  usage: usageView.describe("Of this run and all below it"),
  scores: z.array(scoreView),
});

export const runDetail = runSummary.extend({
  inputs: z.unknown(),
  outputs: z.unknown(),
  error: z.string().nullable(),
  extra: z.unknown().describe("Holds the metadata"),
  events: z.unknown(),
  attachments: z.array(attachmentView),
});

export type RunSummary = z.output<typeof runSummary>;
export type RunDetail = z.output<typeof runDetail>;

/** After this long without an end, a run was probably cut off. A late patch still completes it. */
const incompleteAfter = hour;

function statusOf(run: Run): RunSummary["status"] {
  if (run.error !== null) return "error";
  if (run.endTime !== null) return "success";
  return nowMicros() - run.startTime > incompleteAfter ? "incomplete" : "running";
}

export async function summarizeRuns(scope: Scope, runs: Run[]): Promise<RunSummary[]> {
  const [projects, feedback] = await Promise.all([
    projectsOfRuns(scope, runs),
    feedbackByRun(
      scope,
      runs.map(({ id }) => id),
    ),
  ]);
  return runs
    .filter(({ project }) => projects.has(project))
    .map((run) => ({
      id: run.id,
      traceId: run.traceId,
      parentId: run.parentId,
      projectId: (projects.get(run.project) as Project).id,
      isRoot: run.isRoot === 1,
      name: run.name,
      runType: run.runType,
      status: statusOf(run),
      startTime: run.startTime,
      endTime: run.endTime,
      firstTokenTime: run.firstTokenTime,
      inputPreview: run.inputPreview,
      outputPreview: run.outputPreview,
      errorPreview: run.error,
      tags: JSON.parse(run.tags ?? "[]"),
      model: run.model,
      threadId: run.threadId,
      userId: run.userId,
      exampleId: run.exampleId,
      usage: toUsageView(run),
      scores: (feedback.get(run.id) ?? []).map(toScoreView),
    }));
}

export async function describeRuns(context: Reader, runs: Run[]): Promise<RunDetail[]> {
  const [summaries, payloads, attachments] = await Promise.all([
    summarizeRuns(context, runs),
    readPayloads(context.db.read, runs),
    attachmentsByRun(
      context,
      runs.map(({ id }) => id),
    ),
  ]);
  const payloadsOf = new Map(runs.map(({ id }, index) => [id, payloads[index]]));
  return summaries.map((summary) => {
    const { inputs, outputs, error, extra, events } = payloadsOf.get(summary.id) ?? {};
    return {
      ...summary,
      inputs: rawJson(inputs),
      outputs: rawJson(outputs),
      error: JSON.parse(error ?? "null") || null,
      extra: rawJson(extra),
      events: rawJson(events),
      attachments: attachments.get(summary.id) ?? [],
    };
  });
}
