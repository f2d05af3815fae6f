import { stringify } from "csv-stringify/browser/esm/sync";
import type { Client, OutputOf } from "./client.ts";

export type Report = OutputOf<Client["spend"]["report"]>;

export function meteringOf({ calls, unmeteredCalls }: Report["total"]): string {
  if (calls === 0) return "nothing spent";
  if (unmeteredCalls === 0) return "metered";
  return unmeteredCalls === calls ? "not metered" : "partly metered";
}

/** To check against a provider's bill. A cost that is not known is left empty, and text never becomes a formula. */
export function spendCsv(days: Report["days"]): string {
  const rows = days.map((row) => ({
    date_utc: row.date,
    model: row.model,
    calls: row.calls,
    input_tokens: row.inputTokens,
    output_tokens: row.outputTokens,
    cost_usd: row.costUsd?.toFixed(9),
    unmetered_calls: row.unmeteredCalls,
    status: meteringOf(row),
  }));
  return stringify(rows, { header: true, escape_formulas: true });
}
