import { expect, test } from "vitest";
import { gate, overallGateResult } from "./gate.ts";

const copies = (count, value) => Array(count).fill(value);
const ending = (scores, last) => [...scores.slice(last.length), ...last];
const cycle = (count) => Array.from({ length: count }, (_, index) => 1 + (index % 5));
const range = { min: 1, max: 5 };
const passes = copies(500, 1);
const failures = copies(500, 0);

test.each([
  ["an unchanged candidate", copies(137, 1), copies(137, 1), {}, "pass"],
  ["an unchanged candidate on fewer examples", copies(136, 1), copies(136, 1), {}, "inconclusive"],
  ["a clear drop", passes, ending(passes, copies(50, 0)), {}, "fail"],
  ["a drop near the tolerance", passes, ending(passes, copies(10, 0)), {}, "inconclusive"],
  ["a drop where a rise is forbidden", passes, ending(passes, copies(50, 0)), { forbid: "rise" }, "pass"],
  ["a forbidden rise", failures, ending(failures, copies(50, 1)), { forbid: "rise" }, "fail"],
  ["one missing score", passes, ending(passes, [null]), {}, "pass"],
  ["many missing scores", passes, ending(passes, copies(50, null)), {}, "inconclusive"],
  ["many missing in the baseline", ending(failures, copies(50, null)), failures, {}, "inconclusive"],
  ["missing scores that cannot hide a drop", failures, ending(failures, copies(50, null)), {}, "pass"],
  [
    "the same where they can hide a rise",
    failures,
    ending(failures, copies(50, null)),
    { forbid: "rise" },
    "inconclusive",
  ],
  ["a missing repetition of each example", copies(500, [1, 1]), copies(500, [1, null]), {}, "inconclusive"],
  ["nothing scored", passes, copies(500, null), {}, "inconclusive"],
  ["unchanged ratings", cycle(600), cycle(600), { range }, "pass"],
  ["unchanged ratings on fewer examples", cycle(500), cycle(500), { range }, "inconclusive"],
  ["unchanged ratings with no range", cycle(600), cycle(600), {}, "pass"],
  ["a missing rating with no range", cycle(6000), ending(cycle(6000), [null]), {}, "inconclusive"],
  ["every rating a point lower", copies(30, 4), copies(30, 3), { range }, "fail"],
  ["one identical pair", [3], [3], {}, "inconclusive"],
  ["a cost that is always zero", failures, failures, { forbid: "rise", range: "unbounded" }, "pass"],
])("%s", (_, baseline, candidate, options, result) => {
  expect(gate(baseline, candidate, { forbid: "drop", tolerance: 0.02, ...options }).result).toBe(result);
});

test("equal differences are padded with the largest change each way", () => {
  const { interval } = gate(cycle(8), cycle(8), { forbid: "drop", tolerance: 0, range });
  // Eight zeros, -4 and 4: t(9) = 2.262157 standard errors.
  expect(interval.high).toBeCloseTo(2.262157 * Math.sqrt(32 / 9 / 10), 5);
});

test("several gates pass only if each does", () => {
  const results = [["pass", "pass"], ["pass", "inconclusive"], ["inconclusive", "fail"], []];
  expect(results.map(overallGateResult)).toEqual(["pass", "inconclusive", "fail", "inconclusive"]);
});
