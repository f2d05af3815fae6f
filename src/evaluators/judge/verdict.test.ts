import { expect, test } from "vitest";
import { readVerdict, scoreFields } from "./verdict.ts";

test("true is no verdict on a scale", () => {
  const fields = scoreFields({ properties: { stars: { type: "number", minimum: 1, maximum: 5 } } }, "judge");
  expect(readVerdict({ stars: true }, fields)).toBe(`The judge's "stars" is not a number.`);
  expect(readVerdict({ stars: 1 }, fields)).toMatchObject([{ key: "stars", score: 1 }]);
});
