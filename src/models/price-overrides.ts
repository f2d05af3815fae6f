import { type ModelPrices, providerId } from "./price-table.ts";

/** A user's price, in USD for a million tokens. A cache price that is left out is the input price. */
export interface PriceOverride {
  /** The whole name of a model, in any letter case, with `*` for any run of characters. */
  modelPattern: string;
  provider?: string | null;
  inputUsdPerMillion: number;
  outputUsdPerMillion: number;
  cacheReadUsdPerMillion?: number | null;
  cacheWriteUsdPerMillion?: number | null;
}

/** The most specific match wins: one that names the provider, then the one with the most literal characters. */
export function overriddenRates(
  overrides: readonly PriceOverride[],
  provider: string,
  model: string,
): ModelPrices["ratesAt"] | null {
  const literalLength = ({ modelPattern }: PriceOverride): number => modelPattern.replaceAll("*", "").length;
  const [best] = overrides
    .filter((override) => matchesPattern(model.toLowerCase(), override.modelPattern.toLowerCase()))
    .filter((override) => !override.provider || providerId(override.provider) === provider)
    .sort((a, b) => Number(!a.provider) - Number(!b.provider) || literalLength(b) - literalLength(a));
  if (!best) return null;
  const rates = {
    input: best.inputUsdPerMillion,
    output: best.outputUsdPerMillion,
    cacheRead: best.cacheReadUsdPerMillion ?? best.inputUsdPerMillion,
    cacheWrite: best.cacheWriteUsdPerMillion ?? best.inputUsdPerMillion,
    usdPerRequest: 0,
  };
  return () => rates;
}

/** Not a regular expression, in which a few stars could backtrack for minutes. */
function matchesPattern(name: string, pattern: string): boolean {
  const [prefix = "", ...parts] = pattern.split("*");
  const suffix = parts.pop();
  if (suffix === undefined) return name === prefix;
  let position = prefix.length;
  for (const part of parts) {
    const found = name.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return name.startsWith(prefix) && name.endsWith(suffix) && position <= name.length - suffix.length;
}
