/** What a call is charged to. Text that does not apply is empty, because these are a key. */
export interface Payer {
  workspace: number;
  /** A rule's id, or what else the calls were for, such as "test". A cap covers one account. */
  account: string;
  evaluatorId: string;
  /** The project or dataset. */
  sourceId: string;
}

export const spendCounts = [
  "calls",
  // What was judged: a retry is another call for the same subject.
  "subjects",
  // Calls of unknown cost: the model has no price, or nothing reported its usage.
  "unmeteredCalls",
  "inputTokens",
  "outputTokens",
  "cost",
  // The most that the unmetered calls to priced models could have cost. It counts against caps.
  "assumedCost",
] as const;

export type SpendCounts = Record<(typeof spendCounts)[number], number>;

/** The calls of one payer to one model on one day, in UTC. */
export interface SpendRow extends Payer, SpendCounts {
  day: number;
  model: string;
}

/** The most that a call under way can cost. One that expires was cut off by a crash, and counts as spent. */
export interface Reservation {
  id: string;
  workspace: number;
  account: string;
  day: number;
  amount: number;
  expiresAt: number;
}

declare module "../db/tables.ts" {
  interface Tables {
    /** `prices` is JSON: `PriceOverride[]`. */
    spendSettings: { workspace: number; weeklyCap: number | null; prices: string };
    spend: SpendRow;
    reservations: Reservation;
  }
}
