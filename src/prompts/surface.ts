import type { Surface } from "../access/surface.ts";
import { promptEndpoints } from "./langsmith.ts";
import { promptOperations } from "./operations.ts";

export const prompts = {
  operations: { prompts: promptOperations },
  endpoints: promptEndpoints,
  jobs: {},
} satisfies Surface;
