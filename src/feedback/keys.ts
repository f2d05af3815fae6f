import type { Scope } from "../access/context.ts";
import { indexBy } from "../lib/collections.ts";
import type { ScoreRange } from "../stats/interval.ts";
import type { Direction } from "../stats/verdict.ts";

/** What a key's scores mean. A key that nobody has declared has no range and no direction. */
export interface ScoreKey {
  workspace: number;
  key: string;
  type: "boolean" | "continuous" | "categorical" | "freeform";
  min: number | null;
  max: number | null;
  /** JSON: `{ value, label }[]`. */
  categories: string | null;
  /** Which way is better. */
  direction: Direction | null;
  modifiedAt: number;
}

declare module "../db/tables.ts" {
  interface Tables {
    scoreKeys: ScoreKey;
  }
}

export async function declaredKeys({ db, workspace }: Scope): Promise<Map<string, ScoreKey>> {
  const rows = await db.read.selectFrom("scoreKeys").selectAll().where("workspace", "=", workspace).execute();
  return indexBy(rows, ({ key }) => key);
}

export function rangeOf(key: ScoreKey | undefined): ScoreRange | null {
  return key?.min != null && key.max !== null ? { min: key.min, max: key.max } : null;
}
