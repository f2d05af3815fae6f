import { insertRows } from "../db/bulk.ts";
import type { Database } from "../db/database.ts";
import { lock } from "../db/locks.ts";
import type { Sql } from "../db/tables.ts";
import type { PriceOverride } from "../models/prices.ts";

export interface SpendSettings {
  /** For each rule that sets none of its own. */
  weeklyCap: number | null;
  prices: readonly PriceOverride[];
}

/** Price lookups are cached for each array, so an unchanged list must stay the same array. */
const parsedPrices = new Map<number, { text: string; prices: PriceOverride[] }>();

export async function readSpendSettings(handle: Sql, workspace: number): Promise<SpendSettings> {
  const row = await handle
    .selectFrom("spendSettings")
    .selectAll()
    .where("workspace", "=", workspace)
    .executeTakeFirst();
  const text = row?.prices ?? "[]";
  let parsed = parsedPrices.get(workspace);
  if (parsed?.text !== text) {
    parsed = { text, prices: JSON.parse(text) };
    parsedPrices.set(workspace, parsed);
  }
  return { weeklyCap: row?.weeklyCap ?? null, prices: parsed.prices };
}

export function changeSpendSettings(
  db: Database,
  workspace: number,
  change: (current: SpendSettings) => Partial<SpendSettings>,
): Promise<SpendSettings> {
  return db.write(async (tx) => {
    await lock(tx, "spend settings", [workspace]);
    const current = await readSpendSettings(tx, workspace);
    const next = { ...current, ...change(current) };
    const row = { workspace, weeklyCap: next.weeklyCap, prices: JSON.stringify(next.prices) };
    await insertRows(tx, "spendSettings", [row], { replaceBy: ["workspace"] });
    return next;
  });
}
