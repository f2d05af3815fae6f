import type { Example } from "../datasets/tables.ts";
import type { FeedbackRow } from "../feedback/tables.ts";
import type { PayloadTexts } from "../runs/storage/payloads.ts";
import type { Run } from "../runs/tables.ts";

export interface LoadedRun {
  run: Run;
  payloads: PayloadTexts;
}

export interface Attachment {
  name: string;
  contentType: string;
  content: Uint8Array;
}

/** What is judged: a run with its example, or a thread, for which `run` is the last turn. */
export interface Subject extends LoadedRun {
  example: Example | null;
  /** A thread's finished roots, oldest first. */
  turns?: LoadedRun[];
  /** The other runs of its trace, oldest first. */
  trace?: LoadedRun[];
  attachments?: Attachment[];
  exampleAttachments?: Attachment[];
  scores?: FeedbackRow[];
}

/** What an evaluator reads beyond the run and its example. The rest is not loaded. */
export interface Needs {
  trace?: boolean;
  attachments?: boolean;
  scores?: boolean;
}
