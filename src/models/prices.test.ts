import { calcPrice, waitForUpdate } from "@pydantic/genai-prices";
import { expect, test } from "vitest";
import { costOf } from "./prices.ts";

const at = Date.parse("2026-03-01T10:00:00Z") * 1000;
const usage = { inputTokens: 10_000, outputTokens: 500, cacheReadTokens: 9000, cacheWriteTokens: 0 };
const total = (cost) => cost && cost.inputUsd + cost.outputUsd;
const price = (modelPattern, inputUsdPerMillion, more) => ({
  modelPattern,
  inputUsdPerMillion,
  outputUsdPerMillion: 0,
  ...more,
});
const million = { inputTokens: 1e6, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 };

test("cached tokens are charged once, at their own price", () => {
  const overrides = [price("ours", 2, { outputUsdPerMillion: 8, cacheReadUsdPerMillion: 0.2 })];
  expect(costOf({ model: "ours", at }, usage, overrides)).toEqual({ inputUsd: 0.0038, outputUsd: 0.004 });
});

test("agrees with genai-prices on every model of its table, across dates, hours and tiers", async () => {
  const times = [
    "2024-01-01T03:00:00Z",
    "2026-08-17T00:00:00Z",
    "2026-10-08T09:59:59Z",
    "2027-06-01T16:30:00Z",
  ];
  let compared = 0;
  for (const { id: provider, models } of await waitForUpdate()) {
    for (const [index, time] of times.entries()) {
      const inputTokens = [900, 200_000, 200_001, 600_000][index];
      const theirUsage = {
        input_tokens: inputTokens,
        output_tokens: 70,
        cache_read_tokens: 500,
        cache_write_tokens: 30,
      };
      const ourUsage = { inputTokens, outputTokens: 70, cacheReadTokens: 500, cacheWriteTokens: 30 };
      for (const { id: model } of models) {
        const theirs = calcPrice(theirUsage, model, { providerId: provider, timestamp: new Date(time) });
        if (theirs?.model_price.input_mtok === undefined) continue;
        const ours = costOf({ provider, model, at: Date.parse(time) * 1000 }, ourUsage);
        expect(total(ours), `${provider} ${model} ${time}`).toBeCloseTo(theirs.total_price, 9);
        compared++;
      }
    }
  }
  expect(compared).toBeGreaterThan(4000);
});

test.each([
  [undefined, "GPT-4o-mini-2024-07-18", "openai", "gpt-4o-mini"],
  ["openai.chat", "gpt-4o", "openai", "gpt-4o"],
  ["azure.ai.openai", "gpt-4.1", "azure", "gpt-4.1"],
  ["google_genai", "models/gemini-2.5-flash", "google", "gemini-2.5-flash"],
  ["x_ai", "grok-3", "x-ai", "grok-3"],
  ["openai", "deepseek-chat", "deepseek", "deepseek-chat"],
  ["litellm", "anthropic/claude-sonnet-4-5", "anthropic", "claude-sonnet-4-5"],
  [null, "us.amazon.nova-lite-v1:0", "aws", "us.amazon.nova-lite-v1:0"],
])("%s %s is priced as %s %s", (provider, model, seller, listed) => {
  const expected = costOf({ provider: seller, model: listed, at }, usage);
  expect(total(expected)).toBeGreaterThan(0);
  expect(costOf({ provider, model, at }, usage)).toEqual(expected);
});

test.each([
  [undefined, "our-own-model"],
  [undefined, ""],
  ["ollama", "deepseek-r1"],
  ["openai", "whisper-1"],
  ["openai", `gpt-4o${"o".repeat(1000)}`],
])("%s %s is unpriced, not free", (provider, model) => {
  expect(costOf({ provider, model, at }, usage)).toBeNull();
});

test("the most specific of the user's prices wins over the table", () => {
  const overrides = [
    price("*", 1),
    price("GPT-*", 2),
    price("gpt-*-mini", 3),
    price("g*", 4, { provider: "Azure" }),
    price("free", 0),
  ];
  const usd = (model, provider) => total(costOf({ provider, model, at }, million, overrides));
  expect([usd("other"), usd("gpt-4o"), usd("gpt-4o-mini"), usd("gpt-mini"), usd("free")]).toEqual([
    1, 2, 3, 2, 0,
  ]);
  expect(usd("gpt-4o-mini", "azure.ai.openai")).toBe(4);
  expect(total(costOf({ model: "gpt-4o-mini", at }, million))).toBe(0.15);
});
