import { expect, test } from "vitest";
import { parseTime } from "./time.ts";

test("a day that its month lacks is no time", () => {
  expect(["2026-02-29", "2026-04-31T10:00:00Z", "2026-13-01"].map(parseTime)).toEqual([null, null, null]);
  expect(parseTime("2028-02-29T23:00:00-05:00")).toBe(Date.UTC(2028, 2, 1, 4) * 1000);
});

test("an epoch time may be in seconds or milliseconds", () => {
  expect([1772359200.5, 1772359200500].map(parseTime)).toEqual([1772359200500000, 1772359200500000]);
});
