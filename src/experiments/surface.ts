import type { Surface } from "../access/surface.ts";
import { comparativeEndpoints } from "./langsmith/comparative.ts";
import { experimentRunEndpoints } from "./langsmith/experiment-runs.ts";
import { experimentOperations } from "./operations.ts";
import { judgePairs } from "./pairwise/judge-pairs.ts";
import { pairwiseOperations } from "./pairwise/operations.ts";
import { playgroundEndpoints, playgroundOperations } from "./playground/playground.ts";
import { runExamples } from "./runner/run-examples.ts";
import { summaryOperations } from "./summaries/operations.ts";
import { storeSummary } from "./summaries/stored.ts";

export const experiments = {
  operations: {
    experiments: experimentOperations,
    pairwise: pairwiseOperations,
    playground: playgroundOperations,
    summaryEvaluators: summaryOperations,
  },
  endpoints: [...comparativeEndpoints, ...experimentRunEndpoints, ...playgroundEndpoints],
  jobs: {
    experimentChanged: { concurrency: 2, run: storeSummary },
    runExample: { batch: 8, concurrency: 4, run: runExamples },
    judgePair: { batch: 8, concurrency: 4, run: judgePairs },
  },
} satisfies Surface;
