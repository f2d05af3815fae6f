/** Costs are stored in billionths of a dollar, so that sums are exact. */
export const costUnitsPerDollar = 1e9;

export function toDollars(cost: number): number;
export function toDollars(cost: number | null): number | null;
export function toDollars(cost: number | null): number | null {
  return cost === null ? null : cost / costUnitsPerDollar;
}

export function toCostUnits(dollars: number): number;
export function toCostUnits(dollars: number | null | undefined): number | null;
export function toCostUnits(dollars: number | null | undefined): number | null {
  return dollars == null ? null : Math.round(dollars * costUnitsPerDollar);
}

/** With enough digits for the price of one model call. */
export const formatDollars = (dollars: number): string =>
  `$${dollars === 0 || dollars >= 1 ? dollars.toFixed(2) : Number(dollars.toPrecision(3)).toLocaleString("en-US", { minimumFractionDigits: 2, maximumFractionDigits: 9 })}`;
