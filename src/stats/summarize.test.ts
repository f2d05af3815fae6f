import fc from "fast-check";
import { expect, test } from "vitest";
import { expectFigures } from "../../test/support/expect-figures.ts";
import { summarizeMedian } from "./median.ts";
import { summarize, summarizeTotals } from "./summarize.ts";

const ratings = { min: 1, max: 5 };

function totalsOf(values) {
  return {
    n: values.length,
    sum: values.reduce((sum, value) => sum + value, 0),
    sumOfSquares: values.reduce((sum, value) => sum + value * value, 0),
    allZeroOrOne: values.every((value) => value === 0 || value === 1),
  };
}

test.each([
  ["pass/fail", [1, 0, 1], undefined, "wilson"],
  ["repeated pass/fail", [[1, 1], [0, 0], 1], undefined, "padded-t"],
  ["ratings that are all the lowest", [1, 1, 1], ratings, "padded-t"],
  ["costs that happen to be 0 or 1", [0, 0, 1], "unbounded", "t"],
  ["scores that break their range", [2, 7, 3], ratings, "t"],
])("chooses the method for %s", (_, scores, range, method) => {
  expect(summarize(scores, { range }).method).toBe(method);
});

test("failed and NaN scores stay out of the mean and widen the bounds", () => {
  const summary = summarize([1, 1, 1, 1, 1, Number.NaN, null, []], { missing: 2 });
  expect(summary).toMatchObject({ n: 5, missing: 5, mean: 1, bounds: { low: 0.5, high: 1 } });
});

test("a missing repetition widens the bounds too", () => {
  expect(
    summarize([
      [1, null],
      [1, 1],
    ]),
  ).toMatchObject({ mean: 1, missing: 0, bounds: { low: 0.75, high: 1 } });
});

test("with no range, missing scores have no bounds", () => {
  expect(summarize([3, 4, null]).bounds).toBeNull();
  expect(summarize([null]).bounds).toBeNull();
});

test("totals give the same summary as the scores", () => {
  const cases = fc.oneof(
    fc.tuple(fc.array(fc.constantFrom(0, 1)), fc.constantFrom(undefined, { min: 0, max: 1 }, "unbounded")),
    fc.tuple(fc.array(fc.constantFrom(1, 1.1, 3.3, 5)), fc.constantFrom(undefined, ratings)),
  );
  fc.assert(
    fc.property(cases, fc.nat(3), ([values, range], missing) => {
      expectFigures(
        summarizeTotals(totalsOf(values), { range, missing }),
        summarize(values, { range, missing }),
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("rounding in a long sum is not taken for spread, or for a broken range", () => {
  const totals = totalsOf(Array(200_000).fill(0.1));
  expect(summarizeTotals(totals)).toMatchObject({ interval: null, reason: expect.stringContaining("Equal") });
  expect(summarizeTotals(totals, { range: { min: 0, max: 0.1 } }).method).toBe("padded-t");
});

test("an interval holds its mean, or a reason says why there is none", () => {
  const score = fc.option(fc.double({ min: 1, max: 5 }));
  fc.assert(
    fc.property(
      fc.array(fc.oneof(score, fc.array(score))),
      fc.option(fc.constant(ratings)),
      (examples, range) => {
        const { mean, interval, reason } = summarize(examples, { range });
        expect(reason === null).toBe(interval !== null);
        if (interval) expect(interval.low <= mean && mean <= interval.high).toBe(true);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

test("the median's interval takes the exact ranks on a long list", () => {
  const values = Array.from({ length: 200_000 }, (_, index) => 200_000 - index);
  expect(summarizeMedian(values)).toMatchObject({
    median: 100_000.5,
    interval: { low: 99_562, high: 100_439 },
  });
  expect(summarizeMedian([null])).toMatchObject({ n: 0, median: null });
});
