import { accessOperations } from "../access/operations.ts";
import { rejectionOperations } from "../ingest/operations.ts";
import { runOperations } from "../runs/operations.ts";
import { projectOperations } from "../runs/projects/operations.ts";

/** Every operation. `runs.list` is `POST /api/operations/runs.list` and `client.runs.list(…)`. */
export const operations = {
  access: accessOperations,
  projects: projectOperations,
  rejections: rejectionOperations,
  runs: runOperations,
};

export type Operations = typeof operations;
