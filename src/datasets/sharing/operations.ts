import { z } from "zod";
import { publicEndpoint } from "../../access/endpoint.ts";
import { operation } from "../../access/operation.ts";
import { id, offsetPaging, reference } from "../../lib/schemas.ts";
import { getDataset } from "../datasets.ts";
import { getExample, listExamples } from "../read-examples.ts";
import { describeExample, summarizeExample } from "../views.ts";
import { openShare, shareDataset, shareUrl, unshareDataset } from "./shares.ts";

const input = z.object({ dataset: reference });

export const shareOperations = {
  share: operation({
    summary: "Make a link that shows a dataset's current examples to anyone, without a key",
    permission: "write",
    input,
    output: z.object({ url: z.string() }),
    handler: async (context, { dataset }) => ({
      url: shareUrl(context.origin, await shareDataset(context, await getDataset(context, dataset))),
    }),
  }),

  sharing: operation({
    summary: "A dataset's public link, if it has one",
    permission: "read",
    input,
    output: z.object({ url: z.string().nullable() }),
    async handler(context, { dataset }) {
      const { shareToken } = await getDataset(context, dataset);
      return { url: shareToken && shareUrl(context.origin, shareToken) };
    },
  }),

  unshare: operation({
    summary: "End a dataset's public link",
    permission: "write",
    input,
    output: z.object({}),
    async handler(context, { dataset }) {
      await unshareDataset(context, await getDataset(context, dataset));
      return {};
    },
  }),
};

const pageSize = 100;

/** The public page's twins of `examples.list` and `examples.get`. */
export const sharedDatasetEndpoints = [
  publicEndpoint({
    route: "GET /public/:token/dataset",
    input: z.object({ token: id, offset: offsetPaging.offset }),
    async handler(context, { token, offset }) {
      const { serial, name, description, exampleCount } = (await openShare(context, token)).dataset;
      const examples = await listExamples(context.db.read, { dataset: serial }, { offset, limit: pageSize });
      return {
        name,
        description,
        exampleCount,
        examples: examples.map(summarizeExample),
        nextOffset: examples.length === pageSize ? offset + pageSize : null,
      };
    },
  }),
  publicEndpoint({
    route: "GET /public/:token/dataset/:id",
    input: z.object({ token: id, id }),
    async handler(context, { token, id }) {
      const { dataset } = await openShare(context, token);
      return describeExample(context, await getExample(context.db.read, dataset.serial, id));
    },
  }),
];
