import { z } from "zod";
import type { Context } from "../../access/context.ts";
import { endpoint } from "../../access/endpoint.ts";
import { getDataset } from "../../datasets/datasets.ts";
import type { Dataset } from "../../datasets/tables.ts";
import { insertRows } from "../../db/bulk.ts";
import { type JsonObject, rawJson } from "../../lib/json.ts";
import { id, jsonObjectText, listOf, offsetPaging, wireTime } from "../../lib/schemas.ts";
import { formatTime } from "../../lib/time.ts";
import { findProjects } from "../../runs/projects/projects.ts";
import { getExperiments } from "../experiments.ts";
import { experimentIdsOf, listComparisons, newComparison } from "../pairwise/comparisons.ts";
import type { Comparison } from "../pairwise/tables.ts";

async function toWireComparison(
  context: Context,
  dataset: Dataset,
  comparison: Comparison,
): Promise<JsonObject> {
  const experiments = await findProjects(context, "id", experimentIdsOf(comparison));
  return {
    id: comparison.id,
    name: comparison.name,
    description: comparison.description,
    tenant_id: context.workspaceId,
    created_at: formatTime(comparison.createdAt),
    modified_at: formatTime(comparison.createdAt),
    reference_dataset_id: dataset.id,
    extra: rawJson(comparison.extra),
    experiments_info: experiments.map(({ id, name }) => ({ id, name })),
  };
}

export const comparativeEndpoints = [
  endpoint({
    route: "POST /datasets/comparative",
    permission: "write",
    input: z.object({
      id: id.nullish(),
      // The SDKs join the experiments' names, so this may be longer than any one name.
      name: z.string().max(10_000).nullish(),
      experiment_ids: z.array(id).min(1).max(100),
      description: z.string().nullish(),
      created_at: wireTime.nullish(),
      extra: jsonObjectText("extra").nullish(),
    }),
    async handler(context, { description, extra, ...input }) {
      const { dataset, experiments } = await getExperiments(context, input.experiment_ids);
      const comparison = await newComparison(context, dataset, experiments, {
        id: input.id ?? undefined,
        name: input.name ?? undefined,
        createdAt: input.created_at ?? undefined,
        description,
        extra,
      });
      // An id that is stored already is a retry.
      await context.db.write((tx) => insertRows(tx, "comparisons", [comparison], "keep"));
      return toWireComparison(context, dataset, comparison);
    },
  }),
  endpoint({
    route: "GET /datasets/:dataset/comparative",
    permission: "read",
    input: z.object({
      ...offsetPaging,
      dataset: id,
      id: listOf(id).optional(),
      name: z.string().optional(),
      name_contains: z.string().default(""),
    }),
    async handler(context, { offset, limit, ...input }) {
      const dataset = await getDataset(context, input.dataset);
      const matching = (await listComparisons(context, dataset)).filter(
        ({ id, name }) =>
          (input.id?.includes(id) ?? true) &&
          name === (input.name ?? name) &&
          name.toLowerCase().includes(input.name_contains.toLowerCase()),
      );
      return Promise.all(
        matching.slice(offset, offset + limit).map((one) => toWireComparison(context, dataset, one)),
      );
    },
  }),
];
