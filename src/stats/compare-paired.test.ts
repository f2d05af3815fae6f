import fc from "fast-check";
import { expect, test } from "vitest";
import { comparePaired } from "./compare-paired.ts";
import { betterOrWorse, withVerdicts } from "./verdict.ts";

const copies = (count, value) => Array(count).fill(value);

test("swapping the sides mirrors the result", () => {
  const score = fc.constantFrom(null, 0, 1, 0.3, [1, 0], [1, null]);
  fc.assert(
    fc.property(fc.array(fc.tuple(score, score), { minLength: 1, size: "medium" }), (pairs) => {
      const [baseline, candidate] = [0, 1].map((side) => [1, ...pairs.map((pair) => pair[side])]);
      const forward = comparePaired(baseline, candidate);
      const backward = comparePaired(candidate, baseline);
      expect(backward.difference).toBeCloseTo(-forward.difference, 12);
      expect(backward.p).toBeCloseTo(forward.p, 12);
      expect(backward.interval?.low ?? 0).toBeCloseTo(-(forward.interval?.high ?? 0), 12);
      expect(backward.missingCouldReverse).toBe(forward.missingCouldReverse);
    }),
    { seed: 1 },
  );
});

test("the unit of measure changes no p-value", () => {
  const [baseline, candidate] = [
    [3, 4, 2, 5, 3, 4, 4, 2],
    [4, 4, 4, 5, 4, 3, 5, 4],
  ];
  const pAt = (unit) => comparePaired(...[baseline, candidate].map((side) => side.map((x) => x * unit))).p;
  expect([pAt(1e-13), pAt(1e9 / 3)]).toEqual([pAt(1), pAt(1)]);
});

test("warns only when missing scores could reverse the difference", () => {
  const compareWith = (missing) =>
    comparePaired([0, 0, ...copies(missing, 1)], [1, 1, ...copies(missing, null)]);
  expect(compareWith(1)).toMatchObject({ difference: 1, dropped: 1, missingCouldReverse: false });
  expect(compareWith(3)).toMatchObject({ difference: 1, dropped: 3, missingCouldReverse: true });
});

test("a verdict needs the adjusted p, and an empty comparison costs the others nothing", () => {
  const sixGains = comparePaired(copies(6, 0), copies(6, 1));
  const sixLosses = comparePaired(copies(6, 1), copies(6, 0));
  const empty = comparePaired([1], [null]);
  const verdictsOf = (...comparisons) => withVerdicts(comparisons).map(({ verdict }) => verdict);
  expect(verdictsOf(sixGains, empty)).toEqual(["higher", "undecided"]);
  expect(verdictsOf(sixLosses)).toEqual(["lower"]);
  expect(verdictsOf(sixGains, sixLosses)).toEqual(["undecided", "undecided"]);
  expect(empty).toMatchObject({ difference: null, p: null, reason: "No example is scored on both sides." });
});

test("a change is better or worse only where a direction is declared", () => {
  expect(betterOrWorse("higher", "higher")).toBe("better");
  expect(betterOrWorse("higher", "lower")).toBe("worse");
  expect(betterOrWorse("higher", null)).toBeNull();
  expect(betterOrWorse("undecided", "higher")).toBeNull();
});
