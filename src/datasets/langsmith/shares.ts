import { z } from "zod";
import { endpoint, publicEndpoint } from "../../access/endpoint.ts";
import { notFound } from "../../lib/errors.ts";
import { stringifyJson } from "../../lib/json.ts";
import { id, listOf, offsetPaging } from "../../lib/schemas.ts";
import { getDataset } from "../datasets.ts";
import { streamed } from "../export/download.ts";
import { listExamples } from "../read-examples.ts";
import { openShare, shareDataset, unshareDataset } from "../sharing/shares.ts";
import { toWireDataset } from "./datasets.ts";
import { toWireExample } from "./example-shape.ts";

const pageSize = 1000;

const input = z.object({ id });

export const shareEndpoints = [
  endpoint({
    route: "PUT /datasets/:id/share",
    permission: "write",
    input,
    handler: async (context, { id }) => ({
      dataset_id: id,
      share_token: await shareDataset(context, await getDataset(context, id)),
    }),
  }),
  endpoint({
    route: "GET /datasets/:id/share",
    permission: "read",
    input,
    async handler(context, { id }) {
      const { shareToken, name } = await getDataset(context, id);
      if (!shareToken) throw notFound(`A public link to dataset "${name}"`);
      return { dataset_id: id, share_token: shareToken };
    },
  }),
  endpoint({
    route: "DELETE /datasets/:id/share",
    permission: "write",
    input,
    handler: async (context, { id }) => unshareDataset(context, await getDataset(context, id)),
  }),
  publicEndpoint({
    route: "GET /public/:token/datasets",
    input: z.object({ token: id }),
    async handler(context, { token }) {
      const { reader, dataset } = await openShare(context, token);
      return toWireDataset(reader, dataset);
    },
  }),
  publicEndpoint({
    route: "GET /public/:token/examples",
    input: z.object({
      token: id,
      id: listOf(id).optional(),
      offset: offsetPaging.offset,
      limit: offsetPaging.limit.unwrap().optional(),
    }),
    async handler(context, { token, id: ids, offset, limit = Number.POSITIVE_INFINITY }) {
      const { dataset } = await openShare(context, token);
      const selection = { dataset: dataset.serial, ids, asOf: dataset.modifiedAt };
      // The SDKs ask once, and take the reply for the whole dataset.
      async function* list(): AsyncGenerator<string> {
        yield "[";
        for (let sent = 0; sent < limit; sent += pageSize) {
          const page = { offset: offset + sent, limit: Math.min(pageSize, limit - sent) };
          const examples = await listExamples(context.db.read, selection, page);
          for (const [index, example] of examples.entries())
            yield (sent + index > 0 ? "," : "") + stringifyJson(toWireExample(context, example, dataset.id));
          if (examples.length < pageSize) break;
        }
        yield "]";
      }
      return streamed(list(), { "content-type": "application/json" });
    },
  }),
];
