import { hashText } from "../../lib/hash.ts";
import type { StoredRun } from "../tables.ts";
import type { Label } from "./labels.ts";
import type { PayloadTexts } from "./payloads.ts";

/** A run while a batch is being merged into it. */
export interface Draft {
  run: StoredRun;
  /** The row before this batch, or null for a new run. */
  stored: StoredRun | null;
  /** Payload fields to write. */
  texts: PayloadTexts;
  /** Its `extra` as stored or merged so far, if this batch brings another. */
  extraText?: string;
  /** Set where they are to be indexed anew. */
  metadata?: Label[];
  tags?: Label[];
}

export const draftOf = (stored: StoredRun): Draft => ({ run: { ...stored }, stored, texts: {} });

export function newDraft(workspace: number, id: string): Draft {
  const run: StoredRun = {
    workspace,
    id,
    traceId: id,
    parentId: null,
    project: null,
    isRoot: 0,
    isOrphan: 0,
    isJudgeTrace: 0,
    startTime: null,
    endTime: null,
    firstTokenTime: null,
    name: null,
    runType: null,
    error: null,
    exampleId: null,
    threadId: null,
    userId: null,
    tagSet: null,
    metadataSet: null,
    sample: hashText(id) >>> 1,
    inputTokens: null,
    outputTokens: null,
    totalTokens: null,
    cachedTokens: null,
    reasoningTokens: null,
    inputCost: null,
    outputCost: null,
    totalCost: null,
    unpricedCalls: null,
    usageFromChildren: 0,
    provider: null,
    model: null,
    usage: null,
    patchedFields: 0,
    tags: null,
    payload: "[]",
    inputPreview: null,
    outputPreview: null,
  };
  return { run, stored: null, texts: {} };
}
