import { z } from "zod";
import type { JsonObject } from "../../lib/json.ts";
import { id } from "../../lib/schemas.ts";
import type { Actions } from "../actions/actions.ts";

export const wireActions = z.object({
  add_to_dataset_id: id.nullish(),
  add_to_dataset_prefer_correction: z.boolean().nullish(),
});

/** A field that is left out keeps its action, and null removes it. */
export function fromWireActions(wire: z.output<typeof wireActions>, before: Actions): Actions {
  const { add_to_dataset_id: dataset, add_to_dataset_prefer_correction: prefersCorrection } = wire;
  const kept = before.dataset?.dataset === dataset ? before.dataset : null;
  // LangSmith's action copies the run's outputs.
  const outputs = prefersCorrection ? "correction" : kept?.outputs === "none" ? "none" : "run";
  return {
    ...before,
    dataset: dataset === undefined ? before.dataset : dataset ? { ...kept, dataset, outputs } : null,
  };
}

export function toWireActions({ dataset }: Actions): JsonObject {
  return {
    add_to_dataset_id: dataset?.dataset ?? null,
    add_to_dataset_prefer_correction: dataset?.outputs === "correction",
    webhooks: null,
  };
}
