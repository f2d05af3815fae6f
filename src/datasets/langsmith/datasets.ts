import { z } from "zod";
import type { Scope } from "../../access/context.ts";
import { endpoint } from "../../access/endpoint.ts";
import { contains } from "../../db/filter-sql.ts";
import { hasEntries, type JsonObject, parseJson, rawJson } from "../../lib/json.ts";
import { payloadFromValue } from "../../lib/payload.ts";
import { id, jsonObjectText, listOf, name, offsetPaging, queryJsonObject } from "../../lib/schemas.ts";
import { formatTime } from "../../lib/time.ts";
import type { Reader } from "../../runs/attachments.ts";
import {
  changeDataset,
  countExperiments,
  createDataset,
  type DatasetChanges,
  deleteDataset,
  getDataset,
} from "../datasets.ts";
import { type Dataset, dataTypes } from "../tables.ts";

const editable = z.object({
  name: name.nullish(),
  description: z.string().nullish(),
  inputs_schema_definition: jsonObjectText("The inputs schema").nullish(),
  outputs_schema_definition: jsonObjectText("The outputs schema").nullish(),
  transformations: z.array(z.unknown()).nullish(),
  metadata: jsonObjectText("metadata").nullish(),
  extra: z.object({ metadata: jsonObjectText("metadata").nullish() }).nullish(),
});

const toChanges = (wire: z.output<typeof editable>): DatasetChanges => ({
  name: wire.name ?? undefined,
  description: wire.description ?? undefined,
  inputsSchema: wire.inputs_schema_definition,
  outputsSchema: wire.outputs_schema_definition,
  transformations: wire.transformations
    ? payloadFromValue(wire.transformations, "transformations").text
    : undefined,
  metadata: wire.metadata ?? wire.extra?.metadata ?? undefined,
});

const listing = z.object({
  ...offsetPaging,
  id: listOf(id).optional(),
  name: z.string().optional(),
  name_contains: z.string().optional(),
  data_type: listOf(z.enum(dataTypes)).optional(),
  metadata: queryJsonObject.optional(),
});

export const datasetEndpoints = [
  endpoint({
    route: "POST /datasets",
    permission: "write",
    input: editable.extend({ name, id: id.nullish(), data_type: z.enum(dataTypes).nullish() }),
    async handler(context, input) {
      const fields = {
        ...toChanges(input),
        name: input.name,
        id: input.id ?? undefined,
        dataType: input.data_type ?? undefined,
      };
      return toWireDataset(context, await createDataset(context, fields));
    },
  }),
  endpoint({
    route: "GET /datasets",
    permission: "read",
    input: listing,
    handler: async (context, input) => toWireDatasets(context, await listDatasets(context, input)),
  }),
  endpoint({
    route: "GET /datasets/:id",
    permission: "read",
    input: z.object({ id }),
    handler: async (context, { id }) => toWireDataset(context, await getDataset(context, id)),
  }),
  endpoint({
    route: "PATCH /datasets/:id",
    permission: "write",
    input: editable.extend({ id }),
    handler: async (context, input) =>
      toWireDataset(
        context,
        await changeDataset(context, await getDataset(context, input.id), toChanges(input)),
      ),
  }),
  endpoint({
    route: "DELETE /datasets/:id",
    permission: "write",
    input: z.object({ id }),
    handler: async (context, { id }) => deleteDataset(context, await getDataset(context, id)),
  }),
];

async function listDatasets({ db, workspace }: Scope, input: z.output<typeof listing>): Promise<Dataset[]> {
  let query = db.read
    .selectFrom("datasets")
    .selectAll()
    .where("workspace", "=", workspace)
    .orderBy("serial", "desc");
  if (input.id) query = query.where("id", "in", input.id);
  if (input.name !== undefined) query = query.where("name", "=", input.name);
  if (input.name_contains) query = query.where(contains("name", input.name_contains));
  if (input.data_type) query = query.where("dataType", "in", input.data_type);
  const { metadata, offset, limit } = input;
  if (!metadata) return query.limit(limit).offset(offset).execute();
  return (await query.execute())
    .filter((dataset) => hasEntries(parseJson(dataset.metadata), metadata))
    .slice(offset, offset + limit);
}

export async function toWireDataset(context: Reader, dataset: Dataset): Promise<JsonObject | undefined> {
  return (await toWireDatasets(context, [dataset]))[0];
}

export const toWireSettings = (dataset: Dataset): JsonObject => ({
  description: dataset.description,
  data_type: dataset.dataType,
  metadata: rawJson(dataset.metadata),
  inputs_schema_definition: rawJson(dataset.inputsSchema),
  outputs_schema_definition: rawJson(dataset.outputsSchema),
  transformations: rawJson(dataset.transformations),
});

async function toWireDatasets(context: Reader, datasets: Dataset[]): Promise<JsonObject[]> {
  const experiments = await countExperiments(context, datasets);
  return datasets.map((dataset) => ({
    id: dataset.id,
    tenant_id: context.workspaceId,
    name: dataset.name,
    ...toWireSettings(dataset),
    example_count: dataset.exampleCount,
    session_count: experiments.get(dataset.id) ?? 0,
    created_at: formatTime(dataset.createdAt),
    modified_at: formatTime(dataset.modifiedAt),
  }));
}
