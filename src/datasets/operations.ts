import { z } from "zod";
import type { Scope } from "../access/context.ts";
import { operation } from "../access/operation.ts";
import { jsonObjectText, micros, name, reference } from "../lib/schemas.ts";
import { changeDataset, createDataset, deleteDataset, getDataset } from "./datasets.ts";
import { countSplits } from "./read-examples.ts";
import type { Dataset } from "./tables.ts";
import { diffVersions, listVersions, resolveVersion, tagVersion } from "./versions.ts";
import { type DatasetView, datasetView, viewDatasets } from "./views.ts";

export const version = z.string().describe('A tag, an ISO time or "latest"');

const versionView = z.object({ asOf: micros, tags: z.array(z.string()) });

const editable = {
  description: z.string().nullish(),
  inputsSchema: jsonObjectText("The inputs schema").nullish(),
  outputsSchema: jsonObjectText("The outputs schema").nullish(),
};

const viewDataset = async (scope: Scope, dataset: Dataset): Promise<DatasetView> =>
  (await viewDatasets(scope, [dataset]))[0] as DatasetView;

export const datasetOperations = {
  list: operation({
    summary: "List datasets, most recently changed first",
    permission: "read",
    input: z.object({}),
    output: z.object({ datasets: z.array(datasetView) }),
    async handler(context) {
      const { db, workspace } = context;
      const rows = await db.read
        .selectFrom("datasets")
        .selectAll()
        .where("workspace", "=", workspace)
        .orderBy("modifiedAt", "desc")
        .execute();
      return { datasets: await viewDatasets(context, rows) };
    },
  }),

  get: operation({
    summary: "One dataset, with its splits",
    permission: "read",
    input: z.object({ dataset: reference, version: version.optional() }),
    output: datasetView.extend({ splits: z.array(z.object({ name: z.string(), count: z.number() })) }),
    async handler(context, input) {
      const dataset = await getDataset(context, input.dataset);
      const splits = await countSplits(
        context.db.read,
        dataset.serial,
        await resolveVersion(context.db.read, dataset, input.version),
      );
      return {
        ...(await viewDataset(context, dataset)),
        splits: Array.from(splits, ([name, count]) => ({ name, count })),
      };
    },
  }),

  create: operation({
    summary: "Make an empty dataset",
    permission: "write",
    input: z.object({ name, ...editable }),
    output: datasetView,
    handler: async (context, input) => viewDataset(context, await createDataset(context, input)),
  }),

  update: operation({
    summary: "Change a dataset's name, description or schemas",
    permission: "write",
    input: z.object({ dataset: reference, name: name.optional(), ...editable }),
    output: datasetView,
    handler: async (context, { dataset, ...changes }) =>
      viewDataset(context, await changeDataset(context, await getDataset(context, dataset), changes)),
  }),

  delete: operation({
    summary: "Delete a dataset, with its examples and experiments",
    permission: "write",
    input: z.object({ dataset: reference }),
    output: z.object({}),
    async handler(context, { dataset }) {
      await deleteDataset(context, await getDataset(context, dataset));
      return {};
    },
  }),

  versions: operation({
    summary: "List a dataset's versions, newest first",
    permission: "read",
    input: z.object({
      dataset: reference,
      limit: z.int().min(1).max(1000).default(100),
      offset: z.int().min(0).default(0),
    }),
    output: z.object({ versions: z.array(versionView) }),
    handler: async (context, input) => ({
      versions: await listVersions(context.db.read, await getDataset(context, input.dataset), input),
    }),
  }),

  tag: operation({
    summary: "Put a tag on a version",
    permission: "write",
    input: z.object({ dataset: reference, version, tag: name }),
    output: versionView,
    handler: async (context, input) =>
      tagVersion(context, await getDataset(context, input.dataset), input.version, input.tag),
  }),

  diff: operation({
    summary: "The ids of the examples that differ between two versions",
    permission: "read",
    input: z.object({ dataset: reference, from: version, to: version }),
    output: z.object({
      added: z.array(z.string()),
      modified: z.array(z.string()),
      removed: z.array(z.string()),
    }),
    handler: async (context, { dataset, from, to }) =>
      diffVersions(context.db.read, await getDataset(context, dataset), from, to),
  }),
};
