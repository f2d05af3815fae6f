import type { Endpoint, PublicEndpoint } from "../access/endpoint.ts";
import { accessEndpoints } from "../access/langsmith.ts";
import { datasetEndpoints } from "../datasets/langsmith/datasets.ts";
import { exampleEndpoints } from "../datasets/langsmith/examples.ts";
import { versionEndpoints } from "../datasets/langsmith/versions.ts";
import { feedbackEndpoints } from "../feedback/langsmith/endpoints.ts";
import { ingestEndpoints } from "../ingest/langsmith/endpoints.ts";
import { attachmentEndpoints } from "../runs/attachments.ts";
import { projectEndpoints } from "../runs/langsmith/projects.ts";
import { runEndpoints } from "../runs/langsmith/runs.ts";

/** Every route that is not an operation. */
export const endpoints: (Endpoint | PublicEndpoint)[] = [
  ...accessEndpoints,
  ...attachmentEndpoints,
  ...feedbackEndpoints,
  ...ingestEndpoints,
  ...projectEndpoints,
  ...runEndpoints,
  ...datasetEndpoints,
  ...versionEndpoints,
  ...exampleEndpoints,
];
