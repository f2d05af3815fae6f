import fc from "fast-check";
import { expect, test } from "vitest";
import { chipsOf, hasMetadata, hasScore, hasTag, splitConditions, withCondition } from "./conditions.ts";

test("conditions come back out of a filter as they went in, whatever their values hold", () => {
  const text = fc.oneof(fc.string(), fc.constantFrom('"), eq(a, "', "\\", "，退款)", "a, "));
  const condition = fc.oneof(
    text.map(hasTag),
    fc.tuple(text, text).map(([key, value]) => hasMetadata(key, value)),
    fc.tuple(text, fc.integer()).map(([key, value]) => hasScore(key, "lt", value)),
  );
  fc.assert(
    fc.property(fc.uniqueArray(condition, { maxLength: 5 }), (conditions) => {
      expect(splitConditions(conditions.reduce(withCondition, undefined))).toEqual(conditions);
    }),
    { seed: 1 },
  );
});

test("simple conditions are put in words, and others are left as written", () => {
  const filter = `and(${hasScore("helpful", "lte", 0.5)}, gt(latency, "5s"), or(eq(name, "a"), eq(name, "b")))`;
  const chips = chipsOf({ filter, treeFilter: hasMetadata("城市", '上海 "浦东"') });
  expect(chips.map(({ label }) => label)).toEqual([
    "helpful ≤ 0.5",
    "latency > 5s",
    'or(eq(name, "a"), eq(name, "b"))',
    `a step's 城市 is 上海 "浦东"`,
  ]);
  expect(chips[2].without).toEqual({ filter: `and(${hasScore("helpful", "lte", 0.5)}, gt(latency, "5s"))` });
  expect(chipsOf({ filter: "eq(name" })[0].label).toBe("eq(name");
});
