/** Four decimals for scores, and more only where a small amount would otherwise read as zero. */
export function figure(value: number | null): string {
  if (value === null) return "–";
  const size = Math.abs(value);
  return size > 0 && size < 0.00005 ? value.toExponential(1) : value.toFixed(size >= 100 ? 1 : 4);
}

export const signed = (value: number | null): string =>
  (value !== null && value > 0 ? "+" : "") + figure(value);

export const range = (low: number | null | undefined, high: number | null | undefined): string =>
  low == null || high == null ? "–" : `${figure(low)} to ${figure(high)}`;

export const probability = (p: number | null): string =>
  p === null ? "–" : p < 0.0001 ? "<0.0001" : String(Number(p.toPrecision(3)));
