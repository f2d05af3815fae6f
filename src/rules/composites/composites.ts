/** A composite is an evaluator with one rule of its own, which follows the scores of its parts. */
import type { Context, Scope } from "../../access/context.ts";
import type { CompositeDefinition } from "../../evaluators/definition.ts";
import { changeEvaluator, findEvaluators, getEvaluator, planEvaluator } from "../../evaluators/evaluators.ts";
import { distinct } from "../../lib/collections.ts";
import { conflict, invalid, notFound } from "../../lib/errors.ts";
import { startBackfill } from "../backfill.ts";
import { type EvaluatorView, viewEvaluators } from "../evaluators/views.ts";
import { spanOf, whereEvaluations } from "../ledger.ts";
import { filterForParts } from "../on-scores.ts";
import { requeue } from "../requeue.ts";
import { findRules, getRule } from "../rules.ts";
import { blankRule, planRule } from "../save-rule.ts";
import type { Source } from "../source.ts";

export type Composite = EvaluatorView & { version: { definition: CompositeDefinition } };

export async function listComposites(scope: Scope, sourceId?: string): Promise<Composite[]> {
  const rules = (await findRules(scope, { sourceId })).filter(({ kind }) => kind === "composite");
  return (await viewEvaluators(
    scope,
    await findEvaluators(scope, distinct(rules.map(({ evaluatorId }) => evaluatorId))),
  )) as Composite[];
}

export async function getComposite(scope: Scope, reference: string): Promise<Composite> {
  const { id } = await getEvaluator(scope, reference);
  const composite = (await listComposites(scope)).find((other) => other.id === id);
  if (!composite) throw notFound(`Composite "${reference}"`);
  return composite;
}

const partsOf = ({ parts }: CompositeDefinition): string[] => distinct(parts.map(({ key }) => key));

async function checkAmongOthers(
  scope: Scope,
  id: string,
  sourceId: string,
  name: string,
  definition: CompositeDefinition,
): Promise<void> {
  const others = (await listComposites(scope)).filter((other) => other.id !== id);
  if (others.some((other) => other.name === name && other.rules[0]?.source.id === sourceId))
    throw conflict(`There is already a composite named "${name}" here`);
  const reached = new Set(partsOf(definition));
  for (const key of reached) {
    if (key === name) throw invalid(`"${name}" would be a part of itself`);
    for (const other of others)
      if (other.name === key) for (const part of partsOf(other.version.definition)) reached.add(part);
  }
}

/** Past runs are scored too: that costs nothing. */
export async function createComposite(
  context: Context,
  source: Source,
  name: string,
  definition: CompositeDefinition,
): Promise<Composite> {
  await checkAmongOthers(context, "", source.sourceId, name, definition);
  const { evaluator, version, write } = await planEvaluator(context, { name, definition });
  const blank = { ...(await blankRule(context, source)), kind: "composite", since: 0 } as const;
  const plan = await planRule(context, blank, { name, version, filter: filterForParts(partsOf(definition)) });
  await context.db.write(async (tx) => {
    await write(tx);
    await plan.write(tx);
    await startBackfill(tx, plan.rule, {});
  });
  return getComposite(context, evaluator.id);
}

/** The new version replaces every score that the old one gave. */
export async function changeComposite(
  context: Context,
  composite: Composite,
  name: string,
  definition: CompositeDefinition,
): Promise<Composite> {
  const rule = await getRule(context, composite.rules[0]?.id ?? "");
  await checkAmongOthers(context, composite.id, rule.sourceId, name, definition);
  const plan = await planRule(context, rule, { name, filter: filterForParts(partsOf(definition)) });
  const span = await spanOf(context, rule);
  await changeEvaluator(
    context,
    await getEvaluator(context, composite.id),
    { name, definition },
    async (tx) => {
      await plan.write(tx);
      await requeue(tx, whereEvaluations(span), { isBackfill: true });
      await startBackfill(tx, plan.rule, {});
    },
  );
  return getComposite(context, composite.id);
}
