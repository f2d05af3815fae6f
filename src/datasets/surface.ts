import type { Surface } from "../access/surface.ts";
import { exampleOperations } from "./example-operations.ts";
import { exportEndpoints } from "./export/endpoints.ts";
import { fromTraces } from "./from-traces.ts";
import { importEndpoints } from "./import/endpoints.ts";
import { datasetEndpoints } from "./langsmith/datasets.ts";
import { exampleEndpoints } from "./langsmith/examples.ts";
import { shareEndpoints } from "./langsmith/shares.ts";
import { uploadEndpoint } from "./langsmith/upload.ts";
import { versionEndpoints } from "./langsmith/versions.ts";
import { datasetOperations } from "./operations.ts";
import { sharedDatasetEndpoints, shareOperations } from "./sharing/operations.ts";

export const datasets = {
  operations: {
    datasets: { ...datasetOperations, ...shareOperations, fromTraces },
    examples: exampleOperations,
  },
  endpoints: [
    ...datasetEndpoints,
    ...versionEndpoints,
    ...exampleEndpoints,
    ...importEndpoints,
    uploadEndpoint,
    ...exportEndpoints,
    ...shareEndpoints,
    ...sharedDatasetEndpoints,
  ],
  jobs: {},
} satisfies Surface;
