import { overriddenRates, type PriceOverride } from "./price-overrides.ts";
import { type ModelPrices, providerId, type Rate, tablePrices } from "./price-table.ts";

export type { PriceOverride };

export interface Usage {
  /** Includes the tokens read from and written to the cache. */
  inputTokens: number;
  /** Includes reasoning. */
  outputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
}

export interface PricedModel {
  provider?: string | null;
  model: string;
}

export interface Cost {
  inputUsd: number;
  outputUsd: number;
}

interface PriceCache {
  size: number;
  byProvider: Map<string, Map<string, ModelPrices | null>>;
}

const mostCachedModels = 5000;
/** No model has a longer name, and refusing those keeps the cache small. */
const longestName = 300;
const caches = new WeakMap<readonly PriceOverride[], PriceCache>();
const noOverrides: readonly PriceOverride[] = [];

/**
 * What a call cost at the prices of time `at`, in microseconds. Null if the model has no known price.
 * Lookups are cached for each `overrides` array, so reuse one array, and replace it when a price changes.
 */
export function costOf(
  call: PricedModel & { at: number },
  usage: Usage,
  overrides: readonly PriceOverride[] = noOverrides,
): Cost | null {
  const rates = pricesOf(call, overrides)?.ratesAt(call.at);
  if (!rates) return null;
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = usage;
  const uncachedTokens = Math.max(0, inputTokens - cacheReadTokens - cacheWriteTokens);
  const input =
    uncachedTokens * rateFor(rates.input, inputTokens) +
    cacheReadTokens * rateFor(rates.cacheRead, inputTokens) +
    cacheWriteTokens * rateFor(rates.cacheWrite, inputTokens);
  return {
    inputUsd: input / 1e6 + rates.usdPerRequest,
    outputUsd: (outputTokens * rateFor(rates.output, inputTokens)) / 1e6,
  };
}

export function pricesOf(call: PricedModel, overrides: readonly PriceOverride[]): ModelPrices | null {
  const provider = call.provider ?? "";
  const key = overrides.length === 0 ? noOverrides : overrides;
  let cache = caches.get(key);
  const cached = cache?.byProvider.get(provider)?.get(call.model);
  if (cached !== undefined) return cached;
  if (call.model.length > longestName || provider.length > longestName) return null;

  if (!cache || cache.size >= mostCachedModels) cache = { size: 0, byProvider: new Map() };
  caches.set(key, cache);
  const prices = lookUp(providerId(provider), call.model, overrides);
  cache.byProvider.set(provider, (cache.byProvider.get(provider) ?? new Map()).set(call.model, prices));
  cache.size++;
  return prices;
}

function lookUp(provider: string, model: string, overrides: readonly PriceOverride[]): ModelPrices | null {
  const listed = tablePrices(provider, model);
  const ratesAt = overriddenRates(overrides, provider, model);
  return ratesAt ? { ratesAt, contextWindow: listed?.contextWindow ?? null } : listed;
}

function rateFor(rate: Rate, inputTokens: number): number {
  if (typeof rate === "number") return rate;
  return rate.tiers.findLast(({ start }) => inputTokens > start)?.price ?? rate.base;
}
