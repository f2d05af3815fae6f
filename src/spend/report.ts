import type { Scope } from "../access/context.ts";
import type { SpendRow } from "./tables.ts";

export interface SpendSelection {
  /** Days that start in this half-open range. */
  from?: number;
  to?: number;
  accounts?: string[];
  evaluatorId?: string;
  sourceIds?: string[];
}

export function readSpend(
  { db, workspace }: Scope,
  { from, to, accounts, evaluatorId, sourceIds }: SpendSelection,
): Promise<SpendRow[]> {
  let query = db.read.selectFrom("spend").selectAll().where("workspace", "=", workspace);
  if (from !== undefined) query = query.where("day", ">=", from);
  if (to !== undefined) query = query.where("day", "<", to);
  if (accounts) query = query.where("account", "in", accounts);
  if (evaluatorId) query = query.where("evaluatorId", "=", evaluatorId);
  if (sourceIds) query = query.where("sourceId", "in", sourceIds);
  return query.orderBy("day").orderBy("model").execute();
}
