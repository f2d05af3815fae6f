/** A 95% interval, or the bounds that missing scores allow. */
export interface Interval {
  low: number;
  high: number;
}

export interface ScoreRange {
  min: number;
  max: number;
}

/** The normal quantile of a two-sided 95% interval. A constant, so that its users load no distribution. */
export const z95 = 1.959963984540054;

export const passFailRange: ScoreRange = { min: 0, max: 1 };
export const plusMinusOne: ScoreRange = { min: -1, max: 1 };

export function around(centre: number, margin: number): Interval {
  return { low: centre - margin, high: centre + margin };
}

export function clamp(value: number, { min, max }: ScoreRange): number {
  return Math.min(max, Math.max(min, value));
}

export function clip({ low, high }: Interval, range: ScoreRange): Interval {
  return { low: clamp(low, range), high: clamp(high, range) };
}

export function widenToHold({ low, high }: Interval, value: number): Interval {
  return { low: Math.min(low, value), high: Math.max(high, value) };
}
