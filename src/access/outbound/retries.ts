import { hour, minute, nowMicros, second } from "../../lib/time.ts";
import type { Failure } from "./send.ts";

const waits = [
  second,
  5 * second,
  30 * second,
  2 * minute,
  10 * minute,
  30 * minute,
  hour,
  3 * hour,
  6 * hour,
];

/** What follows a try that had `failures` before it: when to try again, if at all, and what to log. */
export function afterTry(
  failure: Failure | null,
  failures: number,
): { retryAt: number | null; error: string | null } {
  if (!failure) return { retryAt: null, error: null };
  const wait = failure.canRetry && waits[failures];
  if (wait) return { retryAt: nowMicros() + wait, error: `${failure.reason} It will be tried again.` };
  return {
    retryAt: null,
    error: failure.reason + (failures > 0 ? ` Given up after ${failures + 1} tries.` : ""),
  };
}
