import { type RawBuilder, sql } from "kysely";
import { allOf, type Condition } from "../db/filter-sql.ts";
import type { Sql } from "../db/tables.ts";
import type { SeriesOf } from "./series.ts";
import type { FeedbackRow } from "./tables.ts";

/** Sums over some scores of one series that share a label. Tallies add up, so they can be combined freely. */
export interface Tally extends SeriesOf {
  /** JSON, for scores with a label. */
  value: string | null;
  count: number;
  errors: number;
  /** How many have a numeric score, which the rest of these describe. */
  n: number;
  sum: number | null;
  sumOfSquares: number | null;
  /** How many are neither 0 nor 1. */
  nonBinary: number;
}

export function tallyOf(row: FeedbackRow): Tally {
  const { key, keyVersion, source, sourceId, sourceName, value, score, isError } = row;
  const [n, nonBinary] = [score === null ? 0 : 1, score === null || score === 0 || score === 1 ? 0 : 1];
  const sumOfSquares = score === null ? null : score ** 2;
  return {
    key,
    keyVersion,
    source,
    sourceId,
    sourceName,
    value,
    count: 1,
    errors: isError,
    n,
    sum: score,
    sumOfSquares,
    nonBinary,
  };
}

/** Longer values are free text, and not worth counting. */
const labelLength = 100;

/** Tallies the `feedback` rows in `from` that pass `where`, separately for each value of `group`. */
export async function tallyScores<Group>(
  handle: Sql,
  { from, where, group }: { from: RawBuilder<unknown>; where: Condition; group: RawBuilder<Group> },
): Promise<(Tally & { grouping: Group })[]> {
  const { rows } = await sql<Tally & { grouping: Group }>`
    select ${group} as "grouping", feedback.key, feedback.key_version, feedback.source, feedback.source_id,
      case when length(feedback.value) <= ${sql.lit(labelLength)} then feedback.value end as value,
      max(feedback.source_name) as source_name, count(*) as count, sum(feedback.is_error) as errors,
      count(feedback.score) as n, sum(feedback.score) as sum, sum(feedback.score * feedback.score) as sum_of_squares,
      count(case when feedback.score not in (0, 1) then 1 end) as non_binary
    from ${from}
    where ${allOf([where, sql`feedback.comparison_id is null`])}
    group by 1, 2, 3, 4, 5, 6`.execute(handle);
  return rows;
}

export function totalOf(
  tallies: Tally[],
  field: "count" | "errors" | "n" | "sum" | "sumOfSquares" | "nonBinary",
): number {
  return tallies.reduce((total, tally) => total + (tally[field] ?? 0), 0);
}

const countedLabels = 50;

/** The commonest labels, with how often each was given. */
export function labelCounts(tallies: Tally[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { value, count } of tallies) {
    const label: string | null = value?.startsWith('"') ? JSON.parse(value) : value;
    if (label !== null) counts.set(label, (counts.get(label) ?? 0) + count);
  }
  return new Map([...counts].sort((a, b) => b[1] - a[1]).slice(0, countedLabels));
}
