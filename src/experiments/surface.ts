import type { Surface } from "../access/surface.ts";
import { experimentOperations } from "./operations.ts";

export const experiments = {
  operations: { experiments: experimentOperations },
  endpoints: [],
  jobs: {},
} satisfies Surface;
