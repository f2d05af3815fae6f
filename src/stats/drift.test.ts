import { expect, test } from "vitest";
import { advanceDrift, badnessOf, driftLimit, freshDriftState } from "./drift.ts";
import { summarize } from "./summarize.ts";

test("stored state carries on as if the stream had not been cut, and NaN is passed over", () => {
  const settings = { limit: 0.1, threshold: 1e6 };
  const first = advanceDrift(freshDriftState, [0, 1, Number.NaN, 0], settings);
  const second = advanceDrift(JSON.parse(JSON.stringify(first.state)), [1, 0.5], settings);
  expect(second).toEqual(advanceDrift(freshDriftState, [0, 1, 0, 1, 0.5], settings));
});

test("a baseline that is empty, or cannot get worse, sets no limit", () => {
  expect(driftLimit(summarize([]), 0)).toMatchObject({
    limit: null,
    reason: expect.stringContaining("too few"),
  });
  expect(driftLimit(summarize([1, 1]), 0)).toMatchObject({
    limit: null,
    reason: expect.stringContaining("no room"),
  });
});

test("badness follows the metric's direction", () => {
  expect(["higher", "lower"].map((better) => badnessOf(4, { min: 1, max: 5 }, better))).toEqual([0.25, 0.75]);
});
