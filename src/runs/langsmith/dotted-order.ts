import type { Scope } from "../../access/context.ts";
import { distinct, indexBy } from "../../lib/collections.ts";
import { formatTime } from "../../lib/time.ts";
import { loadLineage } from "../storage/lineage.ts";
import type { Run, StoredRun } from "../tables.ts";

const idLength = 36;

/** The ids in a `dotted_order`, root first. */
export const idsInOrder = (dottedOrder: string): string[] =>
  dottedOrder.split(".").map((segment) => segment.slice(-idLength));

const segment = (id: string, startTime: number): string => formatTime(startTime).replace(/[-:.]/g, "") + id;

/** Works out `dotted_order` for runs that were sent without one. */
export async function deriveDottedOrders(
  { db, workspace }: Scope,
  runs: Run[],
): Promise<Map<string, string>> {
  const parentIds = distinct(runs.map(({ parentId }) => parentId));
  const ancestors = indexBy(
    parentIds.length > 0 ? await loadLineage(db.read, workspace, parentIds) : [],
    ({ id }) => id,
  );
  return new Map(
    runs.map((run) => {
      const segments: string[] = [];
      for (
        let at: StoredRun | undefined = run;
        at;
        at = at.isOrphan ? undefined : ancestors.get(at.parentId ?? "")
      ) {
        segments.push(segment(at.id, at.startTime ?? run.startTime));
      }
      return [run.id, segments.reverse().join(".")];
    }),
  );
}
