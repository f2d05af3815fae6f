import { minute, second } from "../lib/time.ts";

/** How long to wait after this many failures: doubling from a second, up to five minutes. */
export function backoff(failures: number): number {
  return Math.min(second * 2 ** Math.max(failures - 1, 0), 5 * minute);
}
