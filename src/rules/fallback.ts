/** What takes over a run when a rule's evaluator is capped or failing. */
import { z } from "zod";
import type { Sql } from "../db/tables.ts";
import { reference } from "../lib/schemas.ts";
import type { Run } from "../runs/tables.ts";
import { referToPeople } from "./actions/queue-action.ts";
import { admit } from "./admit.ts";
import type { Rule } from "./tables.ts";

export const ruleFallback = z
  .object({ evaluator: reference.optional(), queue: reference.optional().describe("A review queue") })
  .refine(({ evaluator, queue }) => evaluator ?? queue, "expected an evaluator or a queue");

export type Fallback = z.output<typeof ruleFallback>;

/** A fallback evaluator has a rule of its own, and so its own ledger, cap and series of scores. */
export async function fallBack(tx: Sql, rule: Rule, runs: Run[]): Promise<void> {
  if (rule.fallback === null || runs.length === 0) return;
  const { queue }: Fallback = JSON.parse(rule.fallback);
  if (queue) await referToPeople(tx, rule, queue, runs);
  const standby = await tx
    .selectFrom("rules")
    .selectAll()
    .where("parentId", "=", rule.id)
    .where("kind", "=", "fallback")
    .where("deletedAt", "is", null)
    .executeTakeFirst();
  if (standby) await admit(tx, [{ rule: { ...standby, kind: rule.kind, idleSeconds: 0 }, runs }]);
}
