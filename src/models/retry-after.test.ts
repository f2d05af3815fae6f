import { afterEach, expect, test, vi } from "vitest";
import { retryAfterMs } from "./retry-after.ts";

afterEach(() => vi.useRealTimers());

test.each([
  [{ "retry-after": "2", "retry-after-ms": "1250" }, "", 1250],
  [{ "retry-after": "0" }, "", 0],
  [{ "retry-after": "Sun, 01 Mar 2026 10:00:30 GMT" }, "", 30_000],
  [{ "retry-after": "Sun, 01 Mar 2026 09:00:00 GMT" }, "", 0],
  [{ "retry-after": "999999" }, "", 3_600_000],
  [{ "retry-after": "soon" }, "Please try again in 1m30.5s.", 90_500],
  [{}, "Please try again in 20ms. Visit", 20],
  [{}, "Please retry after 6 seconds.", 6000],
  [{}, '{ "retryDelay": "34s" }', 34_000],
  [{ "retry-after": "" }, "Please try again later.", null],
])("%j %j", (headers, body, expected) => {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2026-03-01T10:00:00Z") });
  expect(retryAfterMs(headers, body)).toBe(expected);
});
