import type { Surface } from "../access/surface.ts";
import { attachmentEndpoints } from "./attachments.ts";
import { projectEndpoints } from "./langsmith/projects.ts";
import { runEndpoints } from "./langsmith/runs.ts";
import { runOperations } from "./operations.ts";
import { purgeProject } from "./projects/delete.ts";
import { projectOperations } from "./projects/operations.ts";

export const runs = {
  operations: { projects: projectOperations, runs: runOperations },
  endpoints: [...attachmentEndpoints, ...projectEndpoints, ...runEndpoints],
  jobs: { purgeProject: { run: purgeProject } },
} satisfies Surface;
