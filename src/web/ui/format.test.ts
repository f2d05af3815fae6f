import { expect, test } from "vitest";
import { dash, formatCost, formatDifference, formatDuration, formatNumber, formatPercent } from "./format.ts";

test("an unknown cost is never $0", () => {
  expect(formatCost(null, 120)).toBe("unpriced");
  expect(formatCost(null, 0)).toBe(dash);
  expect([0, 0.0000042, 0.01234, 0.5, 1234.567].map((usd) => formatCost(usd))).toEqual([
    "$0.00",
    "$0.0000042",
    "$0.0123",
    "$0.50",
    "$1,234.57",
  ]);
});

test("only zero is drawn as zero, and a missing number is a dash", () => {
  expect([null, Number.NaN, 0, 0.00004, 0.56254, 1319].map(formatNumber)).toEqual([
    dash,
    dash,
    "0",
    "0.00004",
    "0.563",
    "1,319",
  ]);
  expect([0.0432, -0.2, 0].map(formatDifference)).toEqual(["+0.043", "−0.2", "0"]);
  expect([0.0001, 0.2168].map(formatPercent)).toEqual(["0.01%", "21.7%"]);
});

test("a duration changes unit before it would round up to the next", () => {
  expect([250, 999_400, 999_600, 59_990e3, 119_700e3, 3_599_900e3].map(formatDuration)).toEqual([
    "0.25 ms",
    "999 ms",
    "1 s",
    "1m 0s",
    "2m 0s",
    "1h 0m",
  ]);
});
