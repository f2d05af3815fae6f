/** A metric's value at evenly spaced moments. */
import { type RawBuilder, sql } from "kysely";
import type { Scope } from "../access/context.ts";
import { rangeOf } from "../feedback/keys.ts";
import { groupBy } from "../lib/collections.ts";
import { day, minute, second, startOfWeek, week } from "../lib/time.ts";
import { whereEvaluations } from "../rules/ledger.ts";
import type { Rule } from "../rules/tables.ts";
import { latencyBin, latencyPercentiles } from "../runs/charts/cells.ts";
import { summarizeTotals } from "../stats/summarize.ts";
import type { Point } from "./assessment.ts";
import { runValues } from "./run-values.ts";
import type { Target } from "./watch.ts";

export interface Moments {
  first: number;
  /** A window is a whole number of these. */
  step: number;
  count: number;
}

/** `n` runs had a value. */
export type Window = Point & { n: number };

interface Bucket {
  slot: number;
  bin: number;
  runs: number;
  n: number;
  sum: number;
  sumOfSquares: number;
  nonBinary: number;
  highest: number;
}

const whole = (value: number): RawBuilder<number> => sql`cast(${value} as bigint)`;

export async function measureRuns(
  scope: Scope,
  target: Target,
  { first, step, count }: Moments,
): Promise<Window[]> {
  const { metric, windowMinutes, delayMinutes, minCount, percentile } = target.watch;
  const { contract, value, startedIn } = await runValues(scope, target);
  const slotsPerWindow = Math.round((windowMinutes * minute) / step);
  const origin = first - delayMinutes * minute - slotsPerWindow * step;
  const runs = await startedIn(origin, origin + (slotsPerWindow + count - 1) * step);
  // Materialized, or the value's subquery would run once for each sum.
  const { rows } = await sql<Bucket>`
    with valued as materialized (select start_time, end_time, ${value} as value from runs where ${runs})
    select (start_time - ${whole(origin)}) / ${whole(step)} as slot, ${metric === "latency" ? latencyBin : sql`0`} as bin,
      count(*) as runs, count(value) as n, coalesce(sum(value), 0) as sum, coalesce(sum(value * value), 0) as sum_of_squares,
      count(case when value not in (0, 1) then 1 end) as non_binary, max(value) as highest
    from valued group by 1, 2`.execute(scope.db.read);
  const slots = groupBy(rows, ({ slot }) => slot);

  return Array.from({ length: count }, (_, index): Window => {
    const buckets = Array.from({ length: slotsPerWindow }, (_, part) => slots.get(index + part) ?? []).flat();
    const total = (field: keyof Bucket): number => buckets.reduce((sum, bucket) => sum + bucket[field], 0);
    const unknown = { time: first + index * step, n: total("n"), value: null, interval: null };
    const { n } = unknown;
    if (metric === "cost")
      return n === 0 && total("runs") > 0 ? unknown : { ...unknown, value: total("sum") };
    if (n < minCount) return unknown;
    if (metric === "latency") {
      const latencies = buckets.flatMap(({ bin, n, highest }) => (n > 0 ? [bin, n, highest] : []));
      return { ...unknown, value: latencyPercentiles([{ latencies }], [percentile])[0] ?? null };
    }
    const { mean, interval } = summarizeTotals(
      { n, sum: total("sum"), sumOfSquares: total("sumOfSquares"), allZeroOrOne: total("nonBinary") === 0 },
      { range: metric === "score" ? rangeOf(contract) : null },
    );
    return { ...unknown, value: mean, interval };
  });
}

/** Each evaluation counts from when it enters the backlog, or is capped, until it is done, or the week ends. */
export async function measureLedger(
  { db }: Scope,
  { watch, project, rule }: Target & { rule: Rule },
  { first, step, count }: Moments,
): Promise<Window[]> {
  const span = { rule, projects: [project.serial] };
  const slotOf = (time: RawBuilder<unknown>): RawBuilder<unknown> =>
    sql`(${time} - ${whole(first - step + 1)}) / ${whole(step)}`;
  const grace = watch.delayMinutes * minute + (rule.kind === "thread" ? rule.idleSeconds * second : 0);
  const monday = whole(startOfWeek(first));
  const done = whereEvaluations(
    { ...span, from: first - day },
    count > 1 ? ["scored", "capped", "skipped", "failed"] : [],
  );
  const stays =
    watch.metric === "cap"
      ? sql`select finished_at as since, finished_at - (finished_at - ${monday}) % ${whole(week)} + ${whole(week)} as until
          from evaluations where ${whereEvaluations(span, ["capped"])} and finished_at >= ${monday}`
      : sql`select start_time + ${whole(grace)} as since, cast(null as bigint) as until
          from evaluations where ${whereEvaluations(span, ["waiting"])} and is_backfill = 0
          union all select start_time + ${whole(grace)}, finished_at
          from evaluations where ${done} and is_backfill = 0 and finished_at > start_time + ${whole(grace)}`;
  const { rows } = await sql<{ enters: number; leaves: number | null; runs: number }>`
    select ${slotOf(sql`since`)} as enters, ${slotOf(sql`until`)} as leaves, count(*) as runs
    from (${stays}) as stays group by 1, 2`.execute(db.read);

  const changes = new Map<number, number>();
  const add = (slot: number, runs: number): unknown =>
    changes.set(Math.max(slot, 0), (changes.get(Math.max(slot, 0)) ?? 0) + runs);
  for (const { enters, leaves, runs } of rows) {
    add(enters, runs);
    if (leaves !== null) add(leaves, -runs);
  }
  let value = 0;
  return Array.from({ length: count }, (_, index) => {
    value += changes.get(index) ?? 0;
    return { time: first + index * step, value, n: value, interval: null };
  });
}
