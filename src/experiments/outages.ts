import { millisecond, nowMicros } from "../lib/time.ts";
import { backoff } from "../queue/backoff.ts";

/** With the waits between them, about a quarter of an hour. */
export const mostOutages = 10;

export const retryTime = (outages: number, retryAfterMs: number | null | undefined): number =>
  Math.round(nowMicros() + (retryAfterMs == null ? backoff(outages) : retryAfterMs * millisecond));
