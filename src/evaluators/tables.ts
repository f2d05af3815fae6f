import type { Definition } from "./definition.ts";

export interface EvaluatorRow {
  id: string;
  workspace: number;
  name: string;
  kind: Definition["kind"];
  description: string | null;
  /** JSON. */
  metadata: string;
  /** The newest. */
  versionId: string;
  /** The stored prompt that it reads. */
  promptId: string | null;
  author: string;
  createdAt: number;
  modifiedAt: number;
  /** Deleting can be undone, and scores keep naming their evaluator. */
  deletedAt: number | null;
}

/** Never changed. */
export interface VersionRow {
  id: string;
  workspace: number;
  evaluatorId: string;
  /** From 1. */
  number: number;
  /** JSON: a `Definition`. */
  definition: string;
  /** JSON: a `Resolved`. */
  resolved: string;
  note: string | null;
  /** Null if it came from a moved tag, a new default model or an upgrade. */
  author: string | null;
  createdAt: number;
}

declare module "../db/tables.ts" {
  interface Tables {
    evaluators: EvaluatorRow;
    evaluatorVersions: VersionRow;
    /** The keys that it declares or has written. Code does not say beforehand. */
    evaluatorKeys: { evaluatorId: string; key: string; workspace: number };
  }
}
