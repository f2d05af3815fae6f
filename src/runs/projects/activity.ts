import { sql } from "kysely";
import type { Sql } from "../../db/tables.ts";
import { indexBy } from "../../lib/collections.ts";

export interface Activity {
  serial: number;
  traceCount: number;
  lastTraceTime: number | null;
}

/** From the index of roots alone, so it is cheap enough to send with every project. */
export async function activityOf(handle: Sql, serials: number[]): Promise<Map<number, Activity>> {
  const rows = await handle
    .selectFrom("runs")
    .select([
      sql<number>`project`.as("serial"),
      sql<number>`count(*)`.as("traceCount"),
      sql<number>`max(start_time)`.as("lastTraceTime"),
    ])
    .where("project", "in", serials)
    .where(sql<boolean>`is_root = 1`)
    .groupBy("project")
    .execute();
  return indexBy(rows, ({ serial }) => serial);
}
