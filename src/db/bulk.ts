/** Writes of many rows in one round trip. Every row must have the same properties. */
import type { Insertable, Updateable } from "kysely";
import { executeInsert, executeUpdate, type RowSet } from "./dialect.ts";
import { snakeCase } from "./names.ts";
import type { Sql, Tables } from "./tables.ts";

type Column<Table extends keyof Tables> = keyof Tables[Table] & string;

/** What to do with a row whose unique key is taken: keep the stored row, or overwrite it. */
type OnConflict<Table extends keyof Tables> = "keep" | { replaceBy: Column<Table>[] };

export async function insertRows<Table extends keyof Tables>(
  tx: Sql,
  table: Table,
  rows: Insertable<Tables[Table]>[],
  onConflict?: OnConflict<Table>,
): Promise<void> {
  if (!rows[0]) return;
  const set = toRowSet(table, Object.keys(rows[0]), rows);
  await executeInsert(tx, set, conflictClause(set.columns, onConflict));
}

export async function updateRows<Table extends keyof Tables>(
  tx: Sql,
  table: Table,
  keys: Column<Table>[],
  rows: Updateable<Tables[Table]>[],
): Promise<void> {
  if (!rows[0]) return;
  const assigned = Object.keys(rows[0]).filter((name) => !keys.includes(name as Column<Table>));
  await executeUpdate(tx, toRowSet(table, [...assigned, ...keys], rows), keys.length);
}

function toRowSet(table: string, names: string[], rows: object[]): RowSet {
  return {
    table: snakeCase(table),
    columns: names.map(snakeCase),
    rows: rows.map((row) => names.map((name) => (row as Record<string, unknown>)[name] ?? null)),
  };
}

function conflictClause(columns: string[], onConflict?: "keep" | { replaceBy: string[] }): string {
  if (!onConflict) return "";
  if (onConflict === "keep") return "on conflict do nothing";
  const keys = onConflict.replaceBy.map(snakeCase);
  const assignments = columns
    .filter((column) => !keys.includes(column))
    .map((column) => `"${column}" = excluded."${column}"`);
  return `on conflict (${keys.join(", ")}) do update set ${assignments.join(", ")}`;
}
