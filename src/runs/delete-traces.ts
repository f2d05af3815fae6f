import type { Scope } from "../access/context.ts";
import { distinct } from "../lib/collections.ts";
import { scanRuns } from "./query/find.ts";
import type { RunSelection } from "./query/selection.ts";
import { removeRuns } from "./storage/remove.ts";
import { lockTraces } from "./storage/store.ts";

/** Whole traces, because a run's text is stored with its neighbours' and its tokens are in its ancestors' totals. */
export async function deleteTraces(
  { db, workspace }: Scope,
  selection: RunSelection,
): Promise<{ traces: number; runs: number }> {
  const deleted = { traces: 0, runs: 0 };
  for await (const selected of scanRuns(db.read, workspace, selection)) {
    const removed = await db.write(async (tx) => {
      await lockTraces(tx, workspace, selected);
      const runs = await tx
        .selectFrom("runs")
        .select(["id", "traceId"])
        .where("traceId", "in", distinct(selected.map(({ traceId }) => traceId)))
        .where("workspace", "=", workspace)
        .execute();
      await removeRuns(tx, workspace, runs);
      return runs;
    });
    deleted.traces += distinct(removed.map(({ traceId }) => traceId)).length;
    deleted.runs += removed.length;
  }
  return deleted;
}
