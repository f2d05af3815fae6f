import type { Scope } from "../../access/context.ts";
import type { Sql } from "../../db/tables.ts";
import type { Jobs } from "../../queue/job-worker.ts";
import { enqueue } from "../../queue/jobs.ts";
import { removeRuns } from "../storage/remove.ts";
import type { Project } from "../tables.ts";

declare module "../../queue/jobs.ts" {
  interface JobKinds {
    purgeProject: { serial: number };
    dropOrphanedAlerts: Record<string, never>;
  }
}

/** Few enough that ingest is not held up while they are removed. */
const runsPerTransaction = 1000;

/** The project goes at once, with the rows whose foreign keys cascade. Its runs follow in the background. */
export async function deleteProject(tx: Sql, { serial, id, workspace }: Project): Promise<void> {
  await tx.deleteFrom("projects").where("serial", "=", serial).execute();
  await tx
    .deleteFrom("feedback")
    .where("runId", "is", null)
    .where("projectId", "=", id)
    .where("workspace", "=", workspace)
    .execute();
  await enqueue(tx, workspace, "purgeProject", [{ payload: { serial } }]);
  await enqueue(tx, workspace, "dropOrphanedAlerts", [{ payload: {} }]);
}

export async function purgeProject(
  { db, workspace }: Scope,
  { payloads, signal }: Jobs<{ serial: number }>,
): Promise<void> {
  const serials = payloads.map(({ serial }) => serial);
  for (;;) {
    signal.throwIfAborted();
    const runs = await db.read
      .selectFrom("runs")
      .select(["id", "traceId"])
      .where("project", "in", serials)
      .limit(runsPerTransaction)
      .execute();
    if (runs.length === 0) return;
    await db.write((tx) => removeRuns(tx, workspace, runs));
  }
}
