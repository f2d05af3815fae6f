import { z } from "zod";
import type { Scope } from "../../access/context.ts";
import { evaluatorDefinition } from "../../evaluators/definition.ts";
import type { Version } from "../../evaluators/evaluator.ts";
import { getEvaluator } from "../../evaluators/evaluators.ts";
import { draftVersion } from "../../evaluators/kinds.ts";
import { currentVersion } from "../../evaluators/versions.ts";
import { invalid } from "../../lib/errors.ts";
import { name, reference } from "../../lib/schemas.ts";

export const draftInput = z.object({
  evaluator: reference
    .optional()
    .describe("A stored evaluator. With a definition, the one that is being edited"),
  definition: evaluatorDefinition.optional(),
  name: name.optional(),
});

export async function toVersion(scope: Scope, input: z.output<typeof draftInput>): Promise<Version> {
  const stored = input.evaluator ? await getEvaluator(scope, input.evaluator) : null;
  if (input.definition)
    return draftVersion(scope, input.definition, input.name ?? stored?.name ?? "score", stored?.id);
  if (!stored) throw invalid("Give an evaluator or a definition");
  return currentVersion(scope, stored.id);
}
