/** Changes to an evaluator that reach its rules. */
import type { Context, Scope } from "../../access/context.ts";
import type { Definition } from "../../evaluators/definition.ts";
import {
  changeEvaluator,
  type EvaluatorFields,
  findEvaluators,
  getEvaluator,
} from "../../evaluators/evaluators.ts";
import { resolveDefinition } from "../../evaluators/kinds.ts";
import type { EvaluatorRow } from "../../evaluators/tables.ts";
import { conflict, invalid } from "../../lib/errors.ts";
import { counted } from "../../lib/text.ts";
import { nowMicros } from "../../lib/time.ts";
import { checkAttachment } from "../attachment.ts";
import { detachRules, findRules, reattachRules } from "../rules.ts";

export async function sharedEvaluators(scope: Scope, deleted = false): Promise<EvaluatorRow[]> {
  return (await findEvaluators(scope)).filter(
    ({ kind, deletedAt }) => kind !== "composite" && (deletedAt !== null) === deleted,
  );
}

export function refuseComposite({ kind }: Pick<Definition, "kind">): void {
  if (kind === "composite")
    throw invalid("A composite belongs to one project or dataset. Use the composites operations.");
}

/** Refused if the edit would stop one of its rules from scoring. */
export async function editEvaluator(
  context: Context,
  evaluator: EvaluatorRow,
  changes: Partial<EvaluatorFields> & { note?: string | null },
): Promise<EvaluatorRow> {
  refuseComposite(evaluator);
  const { definition, name = evaluator.name } = changes;
  if (definition) {
    const version = {
      id: "",
      evaluatorId: evaluator.id,
      definition,
      resolved: await resolveDefinition(context, definition, name),
    };
    for (const rule of await findRules(context, { evaluatorIds: [evaluator.id] }))
      await checkAttachment(context, rule, version);
  }
  await changeEvaluator(context, evaluator, changes);
  return getEvaluator(context, evaluator.id);
}

export async function deleteEvaluator(
  scope: Scope,
  { id, name }: EvaluatorRow,
  withRules: boolean,
): Promise<void> {
  const rules = await findRules(scope, { evaluatorIds: [id] });
  if (rules.length > 0 && !withRules) {
    const names = rules.map((rule) => `"${rule.name}"`).join(", ");
    throw conflict(
      `"${name}" is attached by ${counted(rules.length, "rule")}: ${names}. Detach them first, or delete them with it (delete_run_rules).`,
    );
  }
  const deletedAt = nowMicros();
  await scope.db.write(async (tx) => {
    await detachRules(tx, rules, deletedAt);
    await tx.updateTable("evaluators").set({ deletedAt }).where("id", "=", id).execute();
  });
}

/** With the rules that were deleted with it. */
export async function restoreEvaluator(scope: Scope, { id, deletedAt }: EvaluatorRow): Promise<void> {
  const rules = await findRules(scope, { evaluatorIds: [id], deleted: true });
  await scope.db.write(async (tx) => {
    await tx.updateTable("evaluators").set({ deletedAt: null }).where("id", "=", id).execute();
    await reattachRules(
      tx,
      rules.filter((rule) => rule.deletedAt === deletedAt),
    );
  });
}
