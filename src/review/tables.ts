import type { Flag } from "../db/tables.ts";

export interface Queue {
  id: string;
  workspace: number;
  name: string;
  description: string | null;
  instructions: string | null;
  /** JSON: `Question[]`. */
  rubric: string;
  reviewersPerItem: number;
  reservationSeconds: number;
  /** Where corrected outputs go. */
  datasetId: string | null;
  createdAt: number;
  modifiedAt: number;
}

export const itemKinds = ["run", "thread", "pair"] as const;

export interface Item {
  /** Items are handed out in the order of their ids. */
  id: string;
  workspace: number;
  queueId: string;
  kind: (typeof itemKinds)[number];
  /** A queue holds each subject once. */
  subject: string;
  project: number;
  /** Of a thread, the last turn when it was added. Of a pair, the baseline's. */
  runId: string;
  otherRunId: string | null;
  addedAt: number;
  /** When its last reviewer answered, and its labels became scores. */
  completedAt: number | null;
}

/** A reservation at first, and then one person's answers. */
export interface Review {
  itemId: string;
  reviewerId: string;
  workspace: number;
  queueId: string;
  reviewerName: string;
  takenAt: number;
  heldUntil: number;
  isSkipped: Flag;
  submittedAt: number | null;
  /** JSON: `Label[]`. */
  answers: string | null;
  note: string | null;
  /** JSON. */
  correctedOutput: string | null;
}

/** The record of a random draw. It outlives its queue. */
export interface Sample {
  id: string;
  workspace: number;
  queueId: string;
  project: number;
  /** JSON: the `SelectionInput` that was drawn from. */
  criteria: string;
  population: number;
  seed: number;
  author: string;
  drawnAt: number;
  /** JSON, in the order of the draw, so that its beginning is a random sample too. */
  runIds: string;
}

declare module "../db/tables.ts" {
  interface Tables {
    reviewQueues: Queue;
    reviewItems: Item;
    reviews: Review;
    reviewSamples: Sample;
  }
}
