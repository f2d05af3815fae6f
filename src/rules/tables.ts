import type { Flag } from "../db/tables.ts";
import type { Fault } from "../evaluators/outcome.ts";
import type { Leasable } from "../queue/leases.ts";

/** A composite's rule follows its parts' scores. A fallback's matches nothing, and takes what its parent could not score. */
export const ruleKinds = ["run", "thread", "composite", "fallback"] as const;

export interface Rule {
  serial: number;
  workspace: number;
  id: string;
  name: string;
  /** One of these two is set, and `sourceId` is its id. */
  project: number | null;
  dataset: number | null;
  sourceId: string;
  /** Null for a rule that only has actions. */
  evaluatorId: string | null;
  kind: (typeof ruleKinds)[number];
  /** The rule that this was made with, and is paused and deleted with. */
  parentId: string | null;
  samplingRate: number;
  filter: string | null;
  traceFilter: string | null;
  treeFilter: string | null;
  /** How long a thread must be quiet. */
  idleSeconds: number;
  isEnabled: Flag;
  /** Null: the workspace's default. */
  weeklyCap: number | null;
  /** JSON: `Actions` and `Fallback`. */
  actions: string;
  fallback: string | null;
  /** JSON: what the sender attached, kept to be read back. */
  details: string;
  /** A dataset's rule scores the experiments that start from this time. */
  since: number;
  createdAt: number;
  modifiedAt: number;
  /** Detaching can be undone. */
  deletedAt: number | null;
}

/** Each run that a rule has matched is in exactly one of these. */
export const statuses = ["scored", "sampledOut", "waiting", "capped", "skipped", "failed"] as const;
export type Status = (typeof statuses)[number];

/** One for each rule and subject: the job while it waits, and the record afterwards. */
export interface Evaluation extends Leasable {
  workspace: number;
  rule: number;
  project: number;
  /** For a thread, the turn that holds its scores. */
  runId: string;
  startTime: number;
  threadId: string | null;
  turns: number | null;
  status: Status;
  /** From 1. A later revision's scores replace the earlier one's. */
  revision: number;
  /** Live traffic has workers of its own. */
  isBackfill: Flag;
  /** The rule's actions have fired for this subject. */
  hasActed: Flag;
  finishedAt: number | null;
  versionId: string | null;
  evaluatorRunId: string | null;
  cost: number | null;
  fault: Fault | null;
  reason: string | null;
  log: string | null;
}

/** The subject comes first, so that a run's evaluations lie together. */
export const evaluationId = (subjectId: string, rule: Pick<Rule, "serial">): string =>
  `${subjectId} ${rule.serial}`;

export interface Backfill {
  id: string;
  workspace: number;
  rule: number;
  /** One experiment of a dataset's. */
  project: number | null;
  fromTime: number;
  toTime: number;
  /** Also runs that the rule has scored before. */
  rescores: Flag;
  queued: number;
  createdAt: number;
  /** When the last of its runs was queued. */
  scannedAt: number | null;
  cancelledAt: number | null;
}

export interface ActionLog {
  id: string;
  workspace: number;
  rule: number;
  runId: string;
  action: string;
  error: string | null;
  createdAt: number;
}

declare module "../db/tables.ts" {
  interface Tables {
    rules: Rule;
    evaluations: Evaluation;
    backfills: Backfill;
    actionLogs: ActionLog;
  }
}
