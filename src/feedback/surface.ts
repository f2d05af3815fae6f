import type { Surface } from "../access/surface.ts";
import { feedbackEndpoints } from "./langsmith/endpoints.ts";

export const feedback = {
  operations: {},
  endpoints: feedbackEndpoints,
  jobs: {},
} satisfies Surface;
