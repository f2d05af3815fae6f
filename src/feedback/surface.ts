import type { Surface } from "../access/surface.ts";
import { configEndpoints } from "./langsmith/configs.ts";
import { feedbackEndpoints } from "./langsmith/endpoints.ts";
import { tokenEndpoints } from "./langsmith/tokens.ts";

export const feedback = {
  operations: {},
  endpoints: [...feedbackEndpoints, ...configEndpoints, ...tokenEndpoints],
  jobs: {},
} satisfies Surface;
