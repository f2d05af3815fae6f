/** A project's runs, or an experiment's rows, as a sheet with a column for each score. */
import type { Scope } from "../../access/context.ts";
import { feedbackByRun } from "../../feedback/feedback.ts";
import { seriesId, splitIntoSeries } from "../../feedback/series.ts";
import type { FeedbackRow } from "../../feedback/tables.ts";
import { distinct, groupBy } from "../../lib/collections.ts";
import { parseJson, RawJson } from "../../lib/json.ts";
import { toDollars } from "../../lib/money.ts";
import { formatTime, latencyOf, toSeconds } from "../../lib/time.ts";
import { experimentVersion } from "../../runs/projects/experiment-version.ts";
import { scanRuns } from "../../runs/query/find.ts";
import { oldestFirst } from "../../runs/query/order.ts";
import type { RunSelection } from "../../runs/query/selection.ts";
import { inPortions, type PayloadTexts, readPayloads } from "../../runs/storage/payloads.ts";
import type { Project, Run } from "../../runs/tables.ts";
import { examplesById } from "../read-examples.ts";
import { csvHeader, csvLines } from "./download.ts";
import { Spread } from "./spread.ts";

interface Row extends PayloadTexts {
  run: Run;
  reference: string | null | undefined;
  scores: FeedbackRow[];
}

const facts: Record<string, (row: Row) => unknown> = {
  error: ({ error }) => error && parseJson(error),
  start_time_utc: ({ run }) => formatTime(run.startTime),
  latency_seconds: ({ run }) => toSeconds(latencyOf(run)),
  total_tokens: ({ run }) => run.totalTokens,
  cost_usd: ({ run }) => {
    const cost = toDollars(run.totalCost);
    return cost === null ? null : new RawJson(cost.toFixed(9));
  },
  unpriced_calls: ({ run }) => run.unpricedCalls,
  name: ({ run }) => run.name,
  id: ({ run }) => run.id,
  trace_id: ({ run }) => run.traceId,
  example_id: ({ run }) => run.exampleId,
};

export async function* runsAsCsv(
  scope: Scope,
  project: Project,
  selection: RunSelection,
): AsyncGenerator<string> {
  const parts = [
    ["inputs", new Spread("input")],
    ["outputs", new Spread("output")],
    ["reference", new Spread("reference")],
  ] as const;
  const seen = new Map<string, FeedbackRow>();
  for await (const rows of readRows(scope, project, selection)) {
    for (const row of rows) {
      for (const [field, spread] of parts) spread.note(row[field]);
      for (const score of row.scores) seen.set(seriesId(score), score);
    }
  }
  const series = splitIntoSeries(seen.values());
  const payloadNames = parts.flatMap(([, spread]) => spread.names());
  const taken = new Set([...payloadNames, ...Object.keys(facts)]);
  const scoreNames = series.map(({ name }) => (taken.has(name) ? `${name} (score)` : name));
  yield csvHeader([...payloadNames, ...scoreNames, ...Object.keys(facts)]);

  for await (const rows of readRows(scope, project, selection)) {
    yield csvLines(
      rows.map((row) => {
        const scoresOf = groupBy(row.scores, seriesId);
        return [
          ...parts.flatMap(([field, spread]) => spread.cells(row[field])),
          ...series.map((one) => scoreCell(scoresOf.get(seriesId(one)) ?? [])),
          ...Object.values(facts).map((fact) => fact(row)),
        ];
      }),
    );
  }
}

/** The mean of the numbers, else the last label. A missing or failed score is empty, never 0. */
function scoreCell(rows: FeedbackRow[]): unknown {
  const given = rows.filter(({ isError }) => !isError);
  const numbers = given.flatMap(({ score }) => score ?? []);
  if (numbers.length > 0) return numbers.reduce((sum, score) => sum + score) / numbers.length;
  return parseJson(given.at(-1)?.value ?? "null");
}

async function* readRows(scope: Scope, project: Project, selection: RunSelection): AsyncGenerator<Row[]> {
  const { db, workspace } = scope;
  const version = experimentVersion(project) ?? project.registeredAt;
  for await (const found of scanRuns(db.read, workspace, selection, { order: oldestFirst })) {
    for (const runs of inPortions(found)) {
      const [payloads, scores, examples] = await Promise.all([
        readPayloads(db.read, runs, ["inputs", "outputs", "error"]),
        feedbackByRun(
          scope,
          runs.map(({ id }) => id),
        ),
        examplesById(db.read, workspace, distinct(runs.map(({ exampleId }) => exampleId)), version),
      ]);
      yield runs.map((run, index) => ({
        ...payloads[index],
        run,
        reference: examples.get(run.exampleId ?? "")?.outputs,
        scores: scores.get(run.id) ?? [],
      }));
    }
  }
}
