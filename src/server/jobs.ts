import type { Scope, Services } from "../access/context.ts";
import { settleTraces } from "../ingest/settle.ts";
import type { JobHandler, JobHandlers, Jobs } from "../queue/job-worker.ts";
import { purgeProject } from "../runs/projects/delete.ts";

/** The handler of every kind of job. */
export function jobHandlers(services: Services): JobHandlers {
  const handle = <Payload>(
    run: (scope: Scope, jobs: Jobs<Payload>) => Promise<void>,
    options?: Omit<JobHandler<Payload>, "run">,
  ): JobHandler<Payload> => ({
    ...options,
    run: (jobs) => run({ ...services, workspace: jobs.workspace }, jobs),
  });

  return {
    purgeProject: handle(purgeProject),
    settleTrace: handle(settleTraces, { batch: 200 }),
  };
}
