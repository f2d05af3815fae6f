/** Turns results into metrics: for each example, a value or a gap for each repetition. */
import { rangeOf, type ScoreKeys } from "../feedback/keys.ts";
import { type Series, seriesId, splitIntoSeries } from "../feedback/series.ts";
import type { ScoreSource } from "../feedback/tables.ts";
import { distinct, groupBy } from "../lib/collections.ts";
import { toDollars } from "../lib/money.ts";
import { second } from "../lib/time.ts";
import { type DeclaredRange, exampleMean, type Score } from "../stats/scores.ts";
import type { Direction } from "../stats/verdict.ts";
import type { Attempt, AttemptScore, Results } from "./results.ts";

export interface Column {
  /** By example. */
  values: Map<string, Score[]>;
  /** The scores that it was made from. */
  scores: AttemptScore[];
  /** Runs in which the app failed, and that count as a fail for that reason alone. */
  failedByError: number;
}

export interface Metric {
  name: string;
  key: string;
  /** Null for latency, cost and errors. */
  source: ScoreSource | null;
  direction: Direction | null;
  range: DeclaredRange;
  /** One for each experiment. */
  columns: Column[];
}

/** A repetition that never ran is a gap too. */
function valuesOf(
  { attempts, repetitions }: Results,
  read: (attempt: Attempt) => Score,
): Map<string, Score[]> {
  const values = new Map<string, Score[]>();
  for (const [exampleId, own] of attempts) {
    const row = own.map(read);
    while (row.length < repetitions) row.push(null);
    values.set(exampleId, row);
  }
  return values;
}

/** An evaluator that scores a run again replaces its score. People's and programs' scores are averaged. */
function scoreOfRun(scores: AttemptScore[] | undefined): number | null {
  const last = scores?.at(-1);
  if (!scores || !last) return null;
  return last.source === "sdk" || last.source === "evaluator"
    ? last.score
    : exampleMean(scores.map(({ score }) => score));
}

type Located = AttemptScore & { position: number };

/** A key that has one source in each experiment is one metric, even if that source was replaced between them. */
function joinSuccessors(series: Series<Located>[]): Series<Located>[] {
  return [...groupBy(series, ({ key, keyVersion }) => `${keyVersion} ${key}`).values()].flatMap((same) => {
    const positions = same.flatMap(({ rows }) => distinct(rows.map(({ position }) => position)));
    const areMachines = same.every(({ source }) => source !== "human");
    if (same.length === 1 || !areMachines || distinct(positions).length < positions.length) return same;
    return { ...(same[0] as Series<Located>), rows: same.flatMap(({ rows }) => rows) };
  });
}

/** `assumed` takes the place of every key's declared direction. */
export function scoreMetrics(all: Results[], keys: ScoreKeys, assumed?: Direction): Metric[] {
  const located = all.flatMap(({ scores }, position) =>
    scores.map((score) => Object.assign(score, { position })),
  );
  // The SDKs report an evaluator that threw under its function's name, which need not be a key.
  const series = joinSuccessors(splitIntoSeries(located)).filter(({ rows }) =>
    rows.some(({ isError }) => !isError),
  );
  return series.map(({ name, key, keyVersion, source, sourceId, rows }) => {
    const contract = keys.of({ key, keyVersion, sourceId });
    const [range, direction] = [rangeOf(contract), assumed ?? contract?.direction ?? null];
    const given = rows.filter(({ score }) => score !== null);
    const isPassFail =
      given.length > 0 &&
      (range?.min ?? 0) === 0 &&
      (range?.max ?? 1) === 1 &&
      given.every(({ score }) => score === 0 || score === 1);
    const byPosition = groupBy(rows, ({ position }) => position);

    const columns = all.map((results, position): Column => {
      const scores = byPosition.get(position) ?? [];
      const byRun = groupBy(scores, ({ runId }) => runId);
      let failedByError = 0;
      const values = valuesOf(results, ({ id, failed }) => {
        const score = scoreOfRun(byRun.get(id));
        if (score !== null || !failed || !isPassFail || scores.length === 0 || source === "human")
          return score;
        failedByError++;
        return direction === "lower" ? 1 : 0;
      });
      return { values, scores, failedByError };
    });
    return { name, key, source, direction, range, columns };
  });
}

const resources = {
  latency: ({ latency }: Attempt): Score => (latency === null ? null : latency / second),
  cost: ({ cost }: Attempt): Score => toDollars(cost),
  errors: ({ latency, failed }: Attempt): Score => (latency === null ? null : failed),
};

/** Latency in seconds, cost in dollars, and the share of runs that failed. A score of the same name keeps it. */
export function resourceMetrics(all: Results[], scores: Metric[] = []): Metric[] {
  return Object.entries(resources).map(([key, read]) => ({
    name: scores.some(({ name }) => name === key) ? `${key} (measured)` : key,
    key,
    source: null,
    direction: "lower",
    range: key === "errors" ? { min: 0, max: 1 } : "unbounded",
    columns: all.map((results) => ({ values: valuesOf(results, read), scores: [], failedByError: 0 })),
  }));
}

export const sourcesOf = ({ scores }: Column): string[] => distinct(scores.map(seriesId));
