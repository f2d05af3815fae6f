import type { Kysely } from "kysely";

/** Each feature adds its tables by declaration merging. Columns are camelCase here and snake_case in SQL. */
export interface Tables {
  migrations: { name: string; appliedAt: number };
  counters: { name: string; value: number };
}

/** A connection or a transaction: functions that take one compose inside or outside `Database.write`. */
export type Sql = Kysely<Tables>;

/** Booleans are stored as integers, which both databases read back alike. */
export type Flag = 0 | 1;

export const flag = (value: unknown): Flag => (value ? 1 : 0);
