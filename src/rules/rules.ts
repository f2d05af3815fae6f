import { sql } from "kysely";
import type { Scope } from "../access/context.ts";
import { isOneOf } from "../db/filter-sql.ts";
import type { Sql } from "../db/tables.ts";
import { findEvaluators, theOne } from "../evaluators/evaluators.ts";
import { distinct } from "../lib/collections.ts";
import { conflict } from "../lib/errors.ts";
import { parseId } from "../lib/ids.ts";
import { nowMicros } from "../lib/time.ts";
import { cancelWaiting } from "./requeue.ts";
import type { Rule } from "./tables.ts";

export interface RuleQuery {
  ids?: string[];
  sourceId?: string;
  evaluatorIds?: string[];
  parentId?: string;
  /** The detached rules instead of the attached ones, or both. */
  deleted?: boolean | "either";
}

/** Oldest first. */
export function findRules(
  { db, workspace }: Scope,
  { ids, sourceId, evaluatorIds, parentId, deleted = false }: RuleQuery = {},
): Promise<Rule[]> {
  let query = db.read.selectFrom("rules").selectAll().where("workspace", "=", workspace);
  if (ids) query = query.where("id", "in", ids);
  if (sourceId) query = query.where("sourceId", "=", sourceId);
  if (evaluatorIds) query = query.where("evaluatorId", "in", evaluatorIds);
  if (parentId) query = query.where("parentId", "=", parentId);
  if (deleted !== "either") query = query.where("deletedAt", deleted ? "is not" : "is", null);
  return query.orderBy("createdAt").orderBy("serial").execute();
}

/** By id, or else by name, which need not be unique. */
export async function getRule(
  { db, workspace }: Scope,
  reference: string,
  { evenIfDeleted = false } = {},
): Promise<Rule> {
  const rows = await db.read
    .selectFrom("rules")
    .selectAll()
    .where("workspace", "=", workspace)
    .where((eb) => eb("name", "=", reference).or("id", "=", parseId(reference) ?? ""))
    .execute();
  return theOne(rows, "Rule", reference, evenIfDeleted);
}

/** Scores stay, and so do the rules' settings and ledgers. What was waiting is cancelled. */
export async function detachRules(tx: Sql, rules: Pick<Rule, "id">[], at = nowMicros()): Promise<void> {
  const ids = rules.map(({ id }) => id);
  const detached = await tx
    .updateTable("rules")
    .set({ deletedAt: at })
    .where((eb) => eb("id", "in", ids).or("parentId", "in", ids))
    .where("deletedAt", "is", null)
    .returning("serial")
    .execute();
  const serials = detached.map(({ serial }) => serial);
  await cancelWaiting(tx, isOneOf(sql`rule`, serials));
  await tx
    .updateTable("backfills")
    .set({ cancelledAt: at })
    .where("rule", "in", serials)
    .where("scannedAt", "is", null)
    .where("cancelledAt", "is", null)
    .execute();
}

/** With the rules that went with them. Nothing that arrived meanwhile is scored. */
export async function reattachRules(tx: Sql, rules: Rule[]): Promise<void> {
  for (const { id, kind, deletedAt } of rules) {
    await tx
      .updateTable("rules")
      .set({ deletedAt: null, since: kind === "composite" ? 0 : nowMicros(), modifiedAt: nowMicros() })
      .where((eb) => eb("id", "=", id).or("parentId", "=", id))
      .where("deletedAt", "=", deletedAt)
      .execute();
  }
}

export async function restoreRule(scope: Scope, rule: Rule): Promise<void> {
  const [evaluator] = await findEvaluators(scope, distinct([rule.evaluatorId]));
  if (evaluator?.deletedAt)
    throw conflict(`Its evaluator, "${evaluator.name}", is deleted. Restore that first.`);
  await scope.db.write((tx) => reattachRules(tx, [rule]));
}
