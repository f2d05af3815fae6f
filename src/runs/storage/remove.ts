import { sql } from "kysely";
import { isOneOf } from "../../db/filter-sql.ts";
import type { Sql } from "../../db/tables.ts";
import { distinct } from "../../lib/collections.ts";
import { awaitRollUp } from "../charts/rollups.ts";
import { forgetWords } from "../search/indexing.ts";
import type { StoredRun } from "../tables.ts";
import { lockTraces } from "./store.ts";

/** Removes runs with their scores, attachments and links, and the blocks and labels of traces that are left empty. */
export async function removeRuns(
  tx: Sql,
  workspace: number,
  runs: Pick<StoredRun, "id" | "traceId">[],
): Promise<void> {
  await lockTraces(tx, workspace, runs);
  const ids = runs.map(({ id }) => id);
  // An evaluation's id starts with its run's.
  await sql`
    delete from evaluations where id in (
      select evaluations.id from runs cross join evaluations
      where ${isOneOf(sql`runs.id`, ids)} and runs.workspace = ${workspace} and evaluations.workspace = ${workspace}
        and evaluations.id > runs.id and evaluations.id < runs.id || '!')`.execute(tx);
  const removed = await tx
    .deleteFrom("runs")
    .where("id", "in", ids)
    .where("workspace", "=", workspace)
    .returning(["project", "startTime", "isRoot"])
    .execute();
  for (const table of ["feedback", "attachments", "runShares", "reviewItems"] as const) {
    await tx.deleteFrom(table).where("runId", "in", ids).where("workspace", "=", workspace).execute();
  }
  await tx
    .deleteFrom("reviewItems")
    .where("otherRunId", "in", ids)
    .where("workspace", "=", workspace)
    .execute();
  const blocks = await tx
    .deleteFrom("blocks")
    .where("traceId", "in", distinct(runs.map(({ traceId }) => traceId)))
    .where("workspace", "=", workspace)
    .where(
      sql<boolean>`not exists (select 1 from runs where runs.trace_id = blocks.trace_id and runs.workspace = blocks.workspace)`,
    )
    .returning(["serial", "labelSets", "traceId"])
    .execute();
  const sets = blocks.flatMap(({ serial, labelSets }) =>
    Array.from({ length: labelSets }, (_, index) => serial + 1 + index),
  );
  await tx.deleteFrom("labels").where("labelSet", "in", sets).execute();
  await forgetWords(tx, workspace, distinct(blocks.map(({ traceId }) => traceId)));
  await awaitRollUp(tx, workspace, removed);
}
