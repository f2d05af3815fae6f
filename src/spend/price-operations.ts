import { z } from "zod";
import { operation } from "../access/operation.ts";
import { notFound } from "../lib/errors.ts";
import { nowMicros } from "../lib/time.ts";
import { costOf, type PriceOverride } from "../models/prices.ts";
import { changeSpendSettings, readSpendSettings } from "./settings.ts";

const rate = z.number().min(0).max(100_000);

const modelMatch = z.object({
  modelPattern: z.string().min(1).max(300).describe("A model's name, in which * stands for any characters"),
  provider: z.string().max(100).nullish().describe("Any provider unless given"),
});

const price = modelMatch.extend({
  inputUsdPerMillion: rate,
  outputUsdPerMillion: rate,
  cacheReadUsdPerMillion: rate.nullish(),
  cacheWriteUsdPerMillion: rate.nullish(),
});

const priceList = z.object({ prices: z.array(price).readonly() });

const isSame = (a: z.output<typeof modelMatch>, b: z.output<typeof modelMatch>): boolean =>
  a.modelPattern === b.modelPattern && (a.provider || null) === (b.provider || null);

const without = (prices: readonly PriceOverride[], match: z.output<typeof modelMatch>): PriceOverride[] =>
  prices.filter((other) => !isSame(other, match));

export const priceOperations = {
  list: operation({
    summary: "The workspace's own prices, which come before the built-in table",
    permission: "read",
    input: z.object({}),
    output: priceList,
    handler: async ({ db, workspace }) => ({ prices: (await readSpendSettings(db.read, workspace)).prices }),
  }),

  set: operation({
    summary: "Price a model, for runs and judge calls from now on. Stored runs keep their cost",
    permission: "write",
    input: price,
    output: priceList,
    async handler({ db, workspace }, input) {
      const { prices } = await changeSpendSettings(db, workspace, ({ prices }) => ({
        prices: [...without(prices, input), input],
      }));
      return { prices };
    },
  }),

  delete: operation({
    summary: "Remove one of the workspace's prices",
    permission: "write",
    input: modelMatch,
    output: priceList,
    async handler({ db, workspace }, input) {
      const { prices } = await changeSpendSettings(db, workspace, ({ prices }) => {
        if (!prices.some((other) => isSame(other, input)))
          throw notFound(`A price for "${input.modelPattern}"`);
        return { prices: without(prices, input) };
      });
      return { prices };
    },
  }),

  lookUp: operation({
    summary: "What a model costs now. Null if it is unpriced",
    permission: "read",
    input: z.object({ model: z.string(), provider: z.string().optional() }),
    output: z.object({
      price: z.object({ inputUsdPerMillion: z.number(), outputUsdPerMillion: z.number() }).nullable(),
    }),
    async handler({ db, workspace }, input) {
      const { prices } = await readSpendSettings(db.read, workspace);
      // A small call, which no surcharge for long prompts reaches.
      const usage = { inputTokens: 1000, outputTokens: 1000, cacheReadTokens: 0, cacheWriteTokens: 0 };
      const cost = costOf({ ...input, at: nowMicros() }, usage, prices);
      return {
        price: cost && {
          inputUsdPerMillion: cost.inputUsd * 1000,
          outputUsdPerMillion: cost.outputUsd * 1000,
        },
      };
    },
  }),
};
