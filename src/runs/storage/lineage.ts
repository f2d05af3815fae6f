import { sql } from "kysely";
import { isOneOf } from "../../db/filter-sql.ts";
import type { Sql } from "../../db/tables.ts";
import type { StoredRun } from "../tables.ts";

/** The stored runs with these ids, and all of their stored ancestors. */
export async function loadLineage(handle: Sql, workspace: number, ids: string[]): Promise<StoredRun[]> {
  // The parent is a subquery, which neither planner can turn into a scan of the table.
  const { rows } = await sql<StoredRun>`
    with recursive lineage (id) as (
      select id from runs where ${isOneOf(sql`id`, ids)} and workspace = ${workspace}
      union
      select (select parent_id from runs where runs.id = lineage.id and workspace = ${workspace})
      from lineage where lineage.id is not null
    )
    select * from runs where id in (select id from lineage) and workspace = ${workspace}`.execute(handle);
  return rows;
}
