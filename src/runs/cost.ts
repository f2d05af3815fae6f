import { toCostUnits } from "../lib/money.ts";
import { costOf, type PriceOverride } from "../models/prices.ts";
import type { StoredRun, Totals } from "./tables.ts";
import { type Usage, usageRanks } from "./usage.ts";

/** What a run used by its own report, or null if it made none that counts. */
export function ownTotals(run: StoredRun, prices: readonly PriceOverride[]): Totals | null {
  if (run.usage === null) return null;
  const usage: Usage = JSON.parse(run.usage);
  if (usage.rank === usageRanks.providerReply && run.runType !== "llm" && run.runType !== "embedding")
    return null;

  const isPricedBySender = (usage.totalCost ?? usage.inputCost ?? usage.outputCost) !== undefined;
  const price = isPricedBySender
    ? { inputUsd: usage.inputCost, outputUsd: usage.outputCost }
    : priceOf(run, usage, prices);
  const [inputCost, outputCost] = [toCostUnits(price?.inputUsd), toCostUnits(price?.outputUsd)];
  return {
    inputTokens: usage.input ?? null,
    outputTokens: usage.output ?? null,
    totalTokens: usage.total ?? null,
    cachedTokens: usage.cacheRead ?? null,
    reasoningTokens: usage.reasoning ?? null,
    inputCost,
    outputCost,
    totalCost: price && (toCostUnits(usage.totalCost) ?? (inputCost ?? 0) + (outputCost ?? 0)),
    unpricedCalls: price ? null : 1,
  };
}

function priceOf(
  run: StoredRun,
  usage: Usage,
  prices: readonly PriceOverride[],
): { inputUsd: number; outputUsd: number } | null {
  const model = run.model ?? usage.model;
  // A bare total cannot be priced: input and output cost different amounts.
  if (!model || usage.isGarbled || (usage.input ?? usage.output) === undefined) return null;
  return costOf(
    { provider: run.provider, model, at: run.startTime ?? 0 },
    {
      inputTokens: usage.input ?? 0,
      outputTokens: usage.output ?? 0,
      cacheReadTokens: usage.cacheRead ?? 0,
      cacheWriteTokens: usage.cacheWrite ?? 0,
    },
    prices,
  );
}
