import type { Surface } from "../access/surface.ts";
import { exampleOperations } from "./example-operations.ts";
import { datasetEndpoints } from "./langsmith/datasets.ts";
import { exampleEndpoints } from "./langsmith/examples.ts";
import { versionEndpoints } from "./langsmith/versions.ts";
import { datasetOperations } from "./operations.ts";

export const datasets = {
  operations: { datasets: datasetOperations, examples: exampleOperations },
  endpoints: [...datasetEndpoints, ...versionEndpoints, ...exampleEndpoints],
  jobs: {},
} satisfies Surface;
