/** Labelled runs are split in two, so that a judge is measured on runs that it was not tuned on. */
import { sql } from "kysely";
import type { Scope } from "../../access/context.ts";

declare module "../../db/tables.ts" {
  interface Tables {
    /** Runs that a judge has been given as examples. They stay out of its test half for good. */
    fewShotRuns: { evaluatorId: string; runId: string; workspace: number };
  }
}

/** 1 for the test half. Rules sample by the size of the same hash, which says nothing of its last bit. */
export const testBit = sql<number>`runs.sample % 2`;

/** A literal, so that the partial index applies. */
export const isByPerson = sql<boolean>`feedback.source = 'human'`;

export async function runsSeenBy({ db, workspace }: Scope, evaluatorId: string): Promise<Set<string>> {
  const rows = await db.read
    .selectFrom("fewShotRuns")
    .select("runId")
    .where("evaluatorId", "=", evaluatorId)
    .where("workspace", "=", workspace)
    .execute();
  return new Set(rows.map(({ runId }) => runId));
}
