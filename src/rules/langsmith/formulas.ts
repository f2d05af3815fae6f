/** LangSmith calls a composite a feedback formula. */
import { z } from "zod";
import { endpoint } from "../../access/endpoint.ts";
import { type CompositeDefinition, compositeDefinition } from "../../evaluators/definition.ts";
import { getEvaluator } from "../../evaluators/evaluators.ts";
import type { JsonObject } from "../../lib/json.ts";
import { id, name, offsetPaging, validate } from "../../lib/schemas.ts";
import { formatTime } from "../../lib/time.ts";
import {
  type Composite,
  changeComposite,
  createComposite,
  getComposite,
  listComposites,
} from "../composites/composites.ts";
import { deleteEvaluator } from "../evaluators/lifecycle.ts";
import { getSource } from "../source.ts";
import { toWireSource } from "./rule-shape.ts";

const source = z.object({ session_id: id.nullish(), dataset_id: id.nullish() });

const formula = z.object({
  feedback_key: name,
  aggregation_type: z.enum(["sum", "avg"]),
  formula_parts: z.array(z.object({ weight: z.number(), key: z.string() })),
});

/** A formula cannot state gates, so an edit keeps those that its parts had. */
function toDefinition(
  { aggregation_type, formula_parts }: z.output<typeof formula>,
  before?: CompositeDefinition,
): CompositeDefinition {
  const parts = formula_parts.map((part) => ({
    ...part,
    gate: before?.parts.find(({ key }) => key === part.key)?.gate,
  }));
  return validate(compositeDefinition, {
    ...before,
    kind: "composite",
    aggregate: aggregation_type === "avg" ? "average" : "sum",
    parts,
  });
}

const toWireFormula = ({ id, name, version, rules, createdAt, modifiedAt }: Composite): JsonObject => ({
  id,
  ...{ session_id: null, dataset_id: null, ...toWireSource(rules[0]?.source) },
  feedback_key: name,
  aggregation_type: version.definition.aggregate === "average" ? "avg" : "sum",
  formula_parts: (version.definition as CompositeDefinition).parts.map(({ key, weight }) => ({
    part_type: "weighted_key",
    weight,
    key,
  })),
  created_at: formatTime(createdAt),
  modified_at: formatTime(modifiedAt),
});

export const formulaEndpoints = [
  endpoint({
    route: "POST /feedback/formulas",
    permission: "write",
    input: formula.extend(source.shape),
    async handler(context, input) {
      const place = await getSource(context, {
        project: input.session_id ?? undefined,
        dataset: input.dataset_id ?? undefined,
      });
      return toWireFormula(await createComposite(context, place, input.feedback_key, toDefinition(input)));
    },
  }),
  endpoint({
    route: "GET /feedback/formulas",
    permission: "read",
    input: source.extend(offsetPaging),
    async handler(context, { session_id, dataset_id, offset, limit }) {
      return (await listComposites(context, session_id ?? dataset_id ?? undefined))
        .slice(offset, offset + limit)
        .map(toWireFormula);
    },
  }),
  endpoint({
    route: "GET /feedback/formulas/:id",
    permission: "read",
    input: z.object({ id }),
    handler: async (context, { id }) => toWireFormula(await getComposite(context, id)),
  }),
  endpoint({
    route: "PUT /feedback/formulas/:id",
    permission: "write",
    input: formula.extend({ id }),
    async handler(context, input) {
      const composite = await getComposite(context, input.id);
      return toWireFormula(
        await changeComposite(
          context,
          composite,
          input.feedback_key,
          toDefinition(input, composite.version.definition),
        ),
      );
    },
  }),
  endpoint({
    route: "DELETE /feedback/formulas/:id",
    permission: "write",
    input: z.object({ id }),
    handler: async (context, { id }) =>
      deleteEvaluator(context, await getEvaluator(context, (await getComposite(context, id)).id), true),
  }),
];
