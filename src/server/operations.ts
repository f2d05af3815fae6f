import { accessOperations } from "../access/operations.ts";
import { exampleOperations } from "../datasets/example-operations.ts";
import { datasetOperations } from "../datasets/operations.ts";
import { rejectionOperations } from "../ingest/operations.ts";
import { runOperations } from "../runs/operations.ts";
import { projectOperations } from "../runs/projects/operations.ts";

/** Every operation. `runs.list` is `POST /api/operations/runs.list` and `client.runs.list(…)`. */
export const operations = {
  access: accessOperations,
  projects: projectOperations,
  rejections: rejectionOperations,
  runs: runOperations,
  datasets: datasetOperations,
  examples: exampleOperations,
};

export type Operations = typeof operations;
