import type { Surface } from "../access/surface.ts";
import { comparativeEndpoints } from "./langsmith/comparative.ts";
import { experimentRunEndpoints } from "./langsmith/experiment-runs.ts";
import { experimentOperations } from "./operations.ts";
import { judgePairs } from "./pairwise/judge-pairs.ts";
import { pairwiseOperations } from "./pairwise/operations.ts";

export const experiments = {
  operations: { experiments: experimentOperations, pairwise: pairwiseOperations },
  endpoints: [...comparativeEndpoints, ...experimentRunEndpoints],
  jobs: {
    judgePair: { batch: 8, concurrency: 4, run: judgePairs },
  },
} satisfies Surface;
