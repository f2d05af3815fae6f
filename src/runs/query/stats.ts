import { sql } from "kysely";
import type { Condition } from "../../db/filter-sql.ts";
import type { Sql } from "../../db/tables.ts";
import { type Tally, tallyScores } from "../../feedback/tally.ts";
import { type Totals, totalNames } from "../tables.ts";

/** Times are microseconds. A run that has not ended has no latency. */
export interface RunStats extends Totals {
  count: number;
  errors: number;
  streamed: number;
  lastStartTime: number | null;
  latencyP50: number | null;
  latencyP99: number | null;
  firstTokenP50: number | null;
  firstTokenP99: number | null;
  medianTokens: number | null;
  scores: Tally[];
}

/** `where` comes from `whereRuns`. */
export async function runStats(handle: Sql, where: Condition): Promise<RunStats> {
  // A run's totals include its descendants', so a run whose parent is selected too adds nothing.
  const sums = totalNames.map(
    (name) =>
      sql`sum(case when parent.id is null then ${sql.ref(`selected.${name}`)} end) as ${sql.ref(name)}`,
  );
  const [{ rows }, latency, firstToken, tokens, scores] = await Promise.all([
    sql<RunStats>`
      with selected as (select * from runs where ${where})
      select count(*) as count, count(selected.error) as errors, count(selected.first_token_time) as streamed,
        max(selected.start_time) as last_start_time, ${sql.join(sums)}
      from selected left join selected as parent on parent.id = selected.parent_id`.execute(handle),
    percentiles(handle, "end_time - start_time", where),
    percentiles(handle, "first_token_time - start_time", where),
    percentiles(handle, "total_tokens", where),
    tallyRunScores(handle, where),
  ]);
  return {
    ...(rows[0] as RunStats),
    latencyP50: latency.p50,
    latencyP99: latency.p99,
    firstTokenP50: firstToken.p50,
    firstTokenP99: firstToken.p99,
    medianTokens: tokens.p50,
    scores,
  };
}

export const scoreOfRun: Condition = sql`feedback.run_id = runs.id and feedback.workspace = runs.workspace`;

/** The scores of the selected runs, by project. */
export function tallyRunScores(handle: Sql, where: Condition): Promise<(Tally & { grouping: number })[]> {
  return tallyScores(handle, {
    // In SQLite, `cross join` fixes the order: runs first.
    from: sql`runs cross join feedback`,
    where: sql`${where} and ${scoreOfRun}`,
    group: sql<number>`runs.project`,
  });
}

async function percentiles(
  handle: Sql,
  value: string,
  where: Condition,
): Promise<{ p50: number | null; p99: number | null }> {
  const { rows } = await sql<{ p50: number | null; p99: number | null }>`
    select min(case when share >= 0.5 then value end) as p50, min(case when share >= 0.99 then value end) as p99
    from (
      select ${sql.raw(value)} as value, cume_dist() over (order by ${sql.raw(value)}) as share
      from runs where ${where} and ${sql.raw(value)} is not null
    ) as ranked`.execute(handle);
  return rows[0] ?? { p50: null, p99: null };
}
