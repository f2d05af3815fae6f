import { z } from "zod";
import { operation } from "../../access/operation.ts";
import { compositeDefinition } from "../../evaluators/definition.ts";
import { name, reference } from "../../lib/schemas.ts";
import { evaluatorView, versionView } from "../evaluators/views.ts";
import { getSource, sourceInput } from "../source.ts";
import { changeComposite, createComposite, getComposite, listComposites } from "./composites.ts";

const compositeView = evaluatorView.extend({
  version: versionView.extend({ definition: compositeDefinition }),
});

/** Versions, delete and restore are an evaluator's. */
export const compositeOperations = {
  list: operation({
    summary: "List the composites of a project or a dataset",
    permission: "read",
    input: sourceInput,
    output: z.object({ composites: z.array(compositeView) }),
    handler: async (context, input) => ({
      composites: await listComposites(context, (await getSource(context, input)).sourceId),
    }),
  }),

  create: operation({
    summary: "Combine scores into one, on past and future runs. A run that lacks a part gets none",
    permission: "write",
    input: sourceInput.extend({
      name: name.describe("Also the key of its score"),
      definition: compositeDefinition,
    }),
    output: compositeView,
    handler: async (context, input) =>
      createComposite(context, await getSource(context, input), input.name, input.definition),
  }),

  update: operation({
    summary: "Change a composite's parts, weights or gates. That makes a version, and recomputes its history",
    permission: "write",
    input: z.object({
      composite: reference,
      name: name.optional(),
      definition: compositeDefinition.optional(),
    }),
    output: compositeView,
    async handler(context, input) {
      const composite = await getComposite(context, input.composite);
      return changeComposite(
        context,
        composite,
        input.name ?? composite.name,
        input.definition ?? composite.version.definition,
      );
    },
  }),
};
