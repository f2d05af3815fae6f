import { expect, test } from "vitest";
import { usageInMetadata } from "./usage.ts";

test("counts and costs sent as text are read, and other text is not 0", () => {
  const usage_metadata = { input_tokens: "1200", output_tokens: 30, total_cost: "0.25", input_cost: "" };
  expect(usageInMetadata({ usage_metadata })).toMatchObject({
    input: 1200,
    total: 1230,
    totalCost: 0.25,
    inputCost: undefined,
  });
});
