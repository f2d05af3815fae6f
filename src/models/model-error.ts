import type { ModelReply } from "./request.ts";

/**
 * - outage: the same call may work later.
 * - configuration: no call will work until a person changes a key, a setting or the model's name.
 * - request: this input will never work, though others may.
 */
export type FailureKind = "outage" | "configuration" | "request";

interface FailureDetails {
  retryAfterMs?: number | null;
  mayBeBilled?: boolean;
  reply?: ModelReply;
}

/** Safe to log and to show: it holds no credential, and for that reason no `cause`. */
export class ModelError extends Error {
  /** When to come back after an outage. */
  readonly retryAfterMs: number | null;
  /** The provider may have done the work, as after a timeout. False if it refused or was never reached. */
  readonly mayBeBilled: boolean;
  /** What came back, with its usage, when the model itself declined. */
  readonly reply: ModelReply | null;

  constructor(
    readonly kind: FailureKind,
    message: string,
    { retryAfterMs = null, mayBeBilled = false, reply }: FailureDetails = {},
  ) {
    super(message);
    this.name = "ModelError";
    this.retryAfterMs = retryAfterMs;
    this.mayBeBilled = mayBeBilled;
    this.reply = reply ?? null;
  }
}
