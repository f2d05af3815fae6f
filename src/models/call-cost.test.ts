import fc from "fast-check";
import { expect, test } from "vitest";
import { costOfCall, greatestCost } from "./call-cost.ts";

const asking = (content, more) => ({ messages: [{ role: "user", content }], maxOutputTokens: 100, ...more });
const using = (usage, model = "") => ({
  model,
  usage: { outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, ...usage },
});

test.each(["openai:gpt-4o-mini", "anthropic:claude-sonnet-4-5", "vertex:gemini-2.5-pro"])(
  "%s never costs more than its bound, even at a token for each byte, all written to the cache",
  (model) => {
    fc.assert(
      fc.property(fc.string({ unit: "binary", minLength: 1 }), fc.constantFrom(1, 50_000), (text, copies) => {
        const request = asking(text.repeat(copies));
        const inputTokens = Buffer.byteLength(text) * copies + 8;
        const worst = using({ inputTokens, cacheWriteTokens: inputTokens, outputTokens: 100 });
        expect(greatestCost(model, request)).toBeGreaterThanOrEqual(costOfCall(model, request, worst));
      }),
      { seed: 1, numRuns: 30 },
    );
  },
);

test("the bound counts schemas, tool calls, images and documents", () => {
  const dollarPerToken = [{ modelPattern: "*", inputUsdPerMillion: 1e6, outputUsdPerMillion: 0 }];
  const tokens = (request) => greatestCost("openai:gpt-4o-mini", request, dollarPerToken);
  const long = "x".repeat(5000);
  const file = (mediaType) => asking([{ type: "file", data: new Uint8Array(5000), mediaType }]);
  const called = { role: "assistant", content: "", toolCalls: [{ id: "1", name: "f", arguments: long }] };
  expect(tokens(asking("Hello"))).toBeLessThan(100);
  expect(tokens(asking("Hello", { replySchema: { description: long } }))).toBeGreaterThan(5000);
  expect(tokens(asking("", { messages: [called] }))).toBeGreaterThan(5000);
  expect(tokens(file("text/plain"))).toBeGreaterThan(5000);
  expect(tokens(file("image/png"))).toBeGreaterThan(2833 + 8 * 5667);
  expect(tokens(file("application/pdf"))).toBe(128_000);
});

test("a call is priced by its usage, by the model behind a deployment, or else at its bound", () => {
  const request = asking("Hello");
  expect(costOfCall("openai:gpt-4o-mini", request, using({ inputTokens: 1e6 }))).toBe(0.15);
  expect(costOfCall("azure:judge", request, using({ inputTokens: 1e6 }, "gpt-4o-mini-2024-07-18"))).toBe(
    0.15,
  );
  expect(costOfCall("openai:gpt-4o-mini", request, { usage: null })).toBe(
    greatestCost("openai:gpt-4o-mini", request),
  );
});

test("an unpriced model has neither a bound nor a cost", () => {
  expect(greatestCost("openai:local", asking("Hello"))).toBeNull();
  expect(costOfCall("openai:local", asking("Hello"), using({ inputTokens: 5 }, "local"))).toBeNull();
});
