import type { Flag } from "../../db/tables.ts";
import type { Preference } from "../../stats/pairwise.ts";

/** Experiments judged against each other. */
export interface Comparison {
  serial: number;
  workspace: number;
  id: string;
  dataset: number;
  name: string;
  description: string | null;
  /** JSON. The first is the baseline. */
  experimentIds: string;
  /** JSON: a `PairJudge`. Null if an SDK judges, whose preferences arrive as feedback. */
  judge: string | null;
  /** JSON, kept to be read back. */
  extra: string | null;
  createdAt: number;
}

export interface PairJudge {
  model: string;
  criteria: string[];
  withReference: boolean;
}

export const orders = ["baselineFirst", "candidateFirst"] as const;
export type Order = (typeof orders)[number];

export interface Judgement {
  order: Order | null;
  winner: Preference;
  reasoning: string | null;
  traceId: string | null;
}

/** Two experiments' runs of one example, on one criterion. */
export interface Pair extends Record<Order, Preference | null> {
  comparison: number;
  position: number;
  workspace: number;
  exampleId: string;
  criterion: string;
  /** The experiments' ids. */
  baseline: string;
  candidate: string;
  baselineRunId: string | null;
  candidateRunId: string | null;
  status: "waiting" | "judged" | "missing";
  baselineLength: number | null;
  candidateLength: number | null;
  shapesDiffer: Flag;
  /** Null if it is unknown. */
  cost: number | null;
  /** Why it is missing, or what it waits for. */
  reason: string | null;
  /** JSON: `Judgement[]`. */
  judgements: string;
}

declare module "../../db/tables.ts" {
  interface Tables {
    comparisons: Comparison;
    pairs: Pair;
  }
}
