import { z } from "zod";
import { operation } from "../../access/operation.ts";
import { evaluatorDefinition } from "../../evaluators/definition.ts";
import { createEvaluator, getEvaluator } from "../../evaluators/evaluators.ts";
import { draftVersion } from "../../evaluators/kinds.ts";
import { findVersions, getVersion } from "../../evaluators/versions.ts";
import { notFound } from "../../lib/errors.ts";
import { id, jsonObjectText, name, reference } from "../../lib/schemas.ts";
import { examplesSeen } from "./examples-seen.ts";
import {
  deleteEvaluator,
  editEvaluator,
  refuseComposite,
  restoreEvaluator,
  sharedEvaluators,
} from "./lifecycle.ts";
import { evaluatorView, versionView, viewEvaluator, viewEvaluators, viewVersion } from "./views.ts";

const fields = z.object({
  name,
  definition: evaluatorDefinition,
  description: z.string().max(10_000).nullish(),
  metadata: jsonObjectText("metadata").optional(),
});

const one = z.object({ evaluator: reference });

export const evaluatorOperations = {
  list: operation({
    summary: "List the workspace's evaluators, newest first",
    permission: "read",
    input: z.object({
      deleted: z.boolean().default(false).describe("The deleted ones, which can be restored"),
    }),
    output: z.object({ evaluators: z.array(evaluatorView) }),
    handler: async (context, { deleted }) => ({
      evaluators: await viewEvaluators(context, await sharedEvaluators(context, deleted)),
    }),
  }),

  get: operation({
    summary: "One evaluator, with its newest version and its rules",
    permission: "read",
    input: one,
    output: evaluatorView,
    handler: async (context, { evaluator }) =>
      viewEvaluator(context, await getEvaluator(context, evaluator, { evenIfDeleted: true })),
  }),

  check: operation({
    summary: "Check that a definition could be saved, and fill in its defaults",
    permission: "write",
    input: fields.pick({ name: true, definition: true }),
    output: z.object({ definition: evaluatorDefinition }),
    handler: async (context, { name, definition }) => ({
      definition: (await draftVersion(context, definition, name)).definition,
    }),
  }),

  create: operation({
    summary: "Make an evaluator. It scores nothing until a rule attaches it",
    permission: "write",
    input: fields,
    output: evaluatorView,
    async handler(context, input) {
      refuseComposite(input.definition);
      return viewEvaluator(context, await createEvaluator(context, input));
    },
  }),

  update: operation({
    summary: "Edit an evaluator. That makes a version, which each of its rules uses from its next run",
    permission: "write",
    input: fields.partial().extend({ ...one.shape, note: z.string().max(2000).optional() }),
    output: evaluatorView,
    handler: async (context, { evaluator, ...changes }) =>
      viewEvaluator(context, await editEvaluator(context, await getEvaluator(context, evaluator), changes)),
  }),

  versions: operation({
    summary: "An evaluator's versions, newest first",
    permission: "read",
    input: one,
    output: z.object({ versions: z.array(versionView) }),
    async handler(context, input) {
      const { id } = await getEvaluator(context, input.evaluator, { evenIfDeleted: true });
      return { versions: (await findVersions(context, "evaluatorId", [id])).map(viewVersion) };
    },
  }),

  version: operation({
    summary: "The version that a score names",
    permission: "read",
    input: z.object({ id }),
    output: versionView,
    handler: async (context, { id }) => viewVersion(await getVersion(context, id)),
  }),

  examplesSeen,

  restoreVersion: operation({
    summary: "Make an old version the newest again, with the prompt commit and model that it had",
    permission: "write",
    input: one.extend({ number: z.int().min(1) }),
    output: evaluatorView,
    async handler(context, input) {
      const evaluator = await getEvaluator(context, input.evaluator);
      const old = (await findVersions(context, "evaluatorId", [evaluator.id])).find(
        ({ number }) => number === input.number,
      );
      if (!old) throw notFound(`Version ${input.number} of "${evaluator.name}"`);
      const { definition, resolved } = old;
      const pinned =
        definition.kind === "judge"
          ? {
              ...definition,
              model: resolved.model,
              prompt:
                "name" in definition.prompt
                  ? { ...definition.prompt, version: resolved.commit as string }
                  : definition.prompt,
            }
          : definition;
      return viewEvaluator(
        context,
        await editEvaluator(context, evaluator, {
          definition: pinned,
          note: `Restored from version ${old.number}`,
        }),
      );
    },
  }),

  delete: operation({
    summary: "Delete an evaluator. Its scores stay, and it can be restored",
    permission: "write",
    input: one.extend({
      withRules: z.boolean().default(false).describe("Without this, it is refused while attached"),
    }),
    output: z.object({ id: z.string() }),
    async handler(context, input) {
      const evaluator = await getEvaluator(context, input.evaluator);
      await deleteEvaluator(context, evaluator, input.withRules);
      return { id: evaluator.id };
    },
  }),

  restore: operation({
    summary: "Undo a delete, with the rules and caps that went with it. What arrived meanwhile is not scored",
    permission: "write",
    input: one,
    output: evaluatorView,
    async handler(context, input) {
      const evaluator = await getEvaluator(context, input.evaluator, { evenIfDeleted: true });
      await restoreEvaluator(context, evaluator);
      return viewEvaluator(context, await getEvaluator(context, evaluator.id));
    },
  }),
};
