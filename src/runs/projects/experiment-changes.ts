import type { Sql } from "../../db/tables.ts";
import { enqueue } from "../../queue/jobs.ts";

declare module "../../queue/jobs.ts" {
  interface JobKinds {
    experimentChanged: { project: number };
  }
}

/** Has the summaries of those projects that are experiments worked out again. */
export async function noteExperimentChanges(
  tx: Sql,
  workspace: number,
  projects: number[],
  readyAt?: number,
): Promise<void> {
  const experiments = await tx
    .selectFrom("projects")
    .select("serial")
    .where("serial", "in", projects)
    .where("datasetId", "is not", null)
    .orderBy("serial")
    .execute();
  const jobs = experiments.map(({ serial }) => ({
    key: String(serial),
    payload: { project: serial },
    readyAt,
  }));
  await enqueue(tx, workspace, "experimentChanged", jobs);
}
