import type { Surface } from "../access/surface.ts";
import { addToReviewQueue } from "./fill.ts";
import { correct } from "./judges/correct.ts";
import { correctedRates } from "./judges/corrected-rates.ts";
import { report } from "./judges/report.ts";
import { tryDraft } from "./judges/try-draft.ts";
import { bulkEndpoints } from "./langsmith/bulk.ts";
import { itemEndpoints } from "./langsmith/items.ts";
import { queueEndpoints } from "./langsmith/queues.ts";
import { reviewEndpoints } from "./langsmith/reviews.ts";
import { queueOperations, reviewOperations } from "./operations.ts";

export const review = {
  operations: {
    queues: queueOperations,
    reviews: reviewOperations,
    judges: { report, tryDraft, correct, correctedRates },
  },
  endpoints: [...queueEndpoints, ...itemEndpoints, ...reviewEndpoints, ...bulkEndpoints],
  jobs: { addToReviewQueue: { run: addToReviewQueue } },
} satisfies Surface;
