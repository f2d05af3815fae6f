import type { JobHandler, Jobs } from "../queue/job-worker.ts";
import type { JobKinds } from "../queue/jobs.ts";
import type { Scope } from "./context.ts";
import type { Endpoint, PublicEndpoint } from "./endpoint.ts";
import { accessEndpoints } from "./langsmith.ts";
import type { Operation } from "./operation.ts";
import { accessOperations } from "./operations.ts";
import { secretOperations } from "./secrets.ts";

export interface ScopedJob<Payload> extends Omit<JobHandler<Payload>, "run"> {
  run(scope: Scope, jobs: Jobs<Payload>): Promise<void>;
}

export type ScopedJobs = { [Kind in keyof JobKinds]: ScopedJob<JobKinds[Kind]> };

/** All that a feature offers to the server. */
export interface Surface {
  /** By group: `runs.list` is `POST /api/operations/runs.list` and `client.runs.list(…)`. */
  operations: Record<string, Record<string, Operation>>;
  endpoints: (Endpoint | PublicEndpoint)[];
  jobs: Partial<ScopedJobs>;
}

export const access = {
  operations: { access: accessOperations, secrets: secretOperations },
  endpoints: accessEndpoints,
  jobs: {},
} satisfies Surface;
