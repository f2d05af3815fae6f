/** Traces as JSON Lines: a run on each, as the LangSmith protocol posts it, with its feedback and attachments. */
import { Readable } from "node:stream";
import { z } from "zod";
import type { Scope } from "../access/context.ts";
import { endpoint } from "../access/endpoint.ts";
import { toWireFeedback } from "../feedback/langsmith/shape.ts";
import type { FeedbackRow } from "../feedback/tables.ts";
import { distinct, groupBy } from "../lib/collections.ts";
import { type JsonObject, rawJson, stringifyJson } from "../lib/json.ts";
import { formatTime } from "../lib/time.ts";
import { toWireTotals } from "./langsmith/run-shape.ts";
import { projectsOfRuns } from "./projects/projects.ts";
import { loadRuns, scanRuns } from "./query/find.ts";
import { oldestFirst } from "./query/order.ts";
import type { RunSelection } from "./query/selection.ts";
import { checkCriteria, selectionInput, toSelection } from "./selection-input.ts";
import { inPortions, readPayloads } from "./storage/payloads.ts";
import type { Run } from "./tables.ts";

const queryMicros = z.coerce.number().int().optional();

export const exportEndpoints = [
  endpoint({
    route: "GET /traces/export",
    permission: "read",
    input: selectionInput.omit({ rootsOnly: true }).extend({ from: queryMicros, to: queryMicros }),
    async handler(context, input) {
      const { project: _, ...criteria } = input;
      const asked = { ...input, rootsOnly: Object.keys(criteria).length > 0 };
      // Once the reply has begun, it is too late for a 400.
      checkCriteria(asked);
      const lines = Readable.from(exportLines(context, await toSelection(context, asked)), {
        objectMode: false,
      });
      const headers = {
        "content-type": "application/x-ndjson",
        "content-disposition": 'attachment; filename="traces.jsonl"',
        "cache-control": "no-store",
      };
      return new Response(Readable.toWeb(lines) as ReadableStream, { headers });
    },
  }),
];

/** Selected roots bring their whole traces. Without a selection, runs that have no root yet are exported too. */
async function* exportLines(scope: Scope, selection: RunSelection): AsyncGenerator<string> {
  const { db, workspace } = scope;
  const size = selection.isRoot ? 100 : 500;
  for await (const selected of scanRuns(db.read, workspace, selection, { order: oldestFirst, size })) {
    const runs = selection.isRoot
      ? await loadRuns(db.read, workspace, { traceIds: distinct(selected.map(({ traceId }) => traceId)) })
      : selected;
    for (const portion of inPortions(runs)) yield* linesOf(scope, portion);
  }
}

async function* linesOf(scope: Scope, runs: Run[]): AsyncGenerator<string> {
  const attachments = scope.db.read.selectFrom("attachments").where("workspace", "=", scope.workspace);
  const ids = runs.map(({ id }) => id);
  const [projects, payloads, feedback, attached] = await Promise.all([
    projectsOfRuns(scope, runs),
    readPayloads(scope.db.read, runs),
    scope.db.read
      .selectFrom("feedback")
      .selectAll()
      .where("runId", "in", ids)
      .where("workspace", "=", scope.workspace)
      .orderBy("id")
      .execute(),
    attachments.select("runId").where("runId", "in", ids).execute(),
  ]);
  const feedbackOf = groupBy(feedback, ({ runId }) => runId);
  const hasAttachments = new Set(attached.map(({ runId }) => runId));

  for (const [index, run] of runs.entries()) {
    const { dottedOrder, ...texts } = payloads[index] ?? {};
    // One run's at a time, since they may be large.
    const files = hasAttachments.has(run.id)
      ? await attachments
          .select(["name", "contentType", "content"])
          .where("runId", "=", run.id)
          .orderBy("name")
          .execute()
      : undefined;
    const line = stringifyJson({
      id: run.id,
      trace_id: run.traceId,
      parent_run_id: run.parentId,
      dotted_order: rawJson(dottedOrder),
      session_name: projects.get(run.project)?.name,
      name: run.name,
      run_type: run.runType,
      start_time: formatTime(run.startTime),
      end_time: formatTime(run.endTime),
      reference_example_id: run.exampleId,
      tags: rawJson(run.tags),
      ...Object.fromEntries(Object.entries(texts).map(([field, text]) => [field, rawJson(text)])),
      ...toWireTotals(run),
      is_judge_trace: run.isJudgeTrace ? true : undefined,
      feedback: feedbackOf.get(run.id)?.map(toExportedFeedback),
      files: files?.map(({ name, contentType, content }) => ({
        name,
        content_type: contentType,
        base64: Buffer.from(content).toString("base64"),
      })),
    });
    // A payload keeps the layout that it arrived in. In valid JSON, a line break is never within a string.
    yield `${line.replace(/[\r\n]/g, " ")}\n`;
  }
}

/** With who gave it, which the protocol's own shape does not carry back in. */
function toExportedFeedback(row: FeedbackRow): JsonObject {
  return {
    ...toWireFeedback({ ...row, evaluatorVersionId: null }),
    value: rawJson(row.value),
    origin: {
      keyVersion: row.keyVersion,
      sourceId: row.sourceId,
      sourceName: row.sourceName,
      evaluatorVersionId: row.evaluatorVersionId,
      ruleId: row.ruleId,
      evaluatorRunId: row.evaluatorRunId,
    },
  };
}
