import { z } from "zod";
import { endpoint } from "../../access/endpoint.ts";
import type { JsonObject } from "../../lib/json.ts";
import { id, name, offsetPaging } from "../../lib/schemas.ts";
import { formatTime } from "../../lib/time.ts";
import { getDataset } from "../datasets.ts";
import { countSplits } from "../read-examples.ts";
import { splitName } from "../splits.ts";
import {
  diffVersions,
  getVersion,
  listVersions,
  resolveVersion,
  tagVersion,
  type Version,
} from "../versions.ts";
import { changeSplit } from "../write-examples.ts";

const toWireVersion = ({ asOf, tags }: Version): JsonObject => ({ as_of: formatTime(asOf), tags });

export const versionEndpoints = [
  endpoint({
    route: "GET /datasets/:id/versions",
    permission: "read",
    input: z.object({ ...offsetPaging, id, search: z.string().optional() }),
    async handler(context, { id, search, offset, limit }) {
      const dataset = await getDataset(context, id);
      if (!search)
        return (await listVersions(context.db.read, dataset, { offset, limit })).map(toWireVersion);
      const versions = await listVersions(context.db.read, dataset, { limit: Number.MAX_SAFE_INTEGER });
      return versions
        .filter(({ tags }) => tags.some((tag) => tag.includes(search)))
        .slice(offset, offset + limit)
        .map(toWireVersion);
    },
  }),
  endpoint({
    route: "GET /datasets/:id/version",
    permission: "read",
    input: z.object({ id, as_of: z.string().optional(), tag: z.string().optional() }),
    handler: async (context, { id, as_of, tag }) =>
      toWireVersion(await getVersion(context.db.read, await getDataset(context, id), as_of ?? tag)),
  }),
  endpoint({
    route: "PUT /datasets/:id/tags",
    permission: "write",
    input: z.object({ id, as_of: z.string(), tag: name }),
    handler: async (context, { id, as_of, tag }) =>
      toWireVersion(await tagVersion(context, await getDataset(context, id), as_of, tag)),
  }),
  endpoint({
    route: "GET /datasets/:id/versions/diff",
    permission: "read",
    input: z.object({ id, from_version: z.string(), to_version: z.string() }),
    async handler(context, { id, from_version, to_version }) {
      const { added, modified, removed } = await diffVersions(
        context.db.read,
        await getDataset(context, id),
        from_version,
        to_version,
      );
      return { examples_added: added, examples_modified: modified, examples_removed: removed };
    },
  }),
  endpoint({
    route: "GET /datasets/:id/splits",
    permission: "read",
    input: z.object({ id, as_of: z.string().optional() }),
    async handler(context, { id, as_of }) {
      const dataset = await getDataset(context, id);
      return [
        ...(
          await countSplits(
            context.db.read,
            dataset.serial,
            await resolveVersion(context.db.read, dataset, as_of),
          )
        ).keys(),
      ];
    },
  }),
  endpoint({
    route: "PUT /datasets/:id/splits",
    permission: "write",
    input: z.object({ id, split_name: splitName, examples: z.array(id), remove: z.boolean().nullish() }),
    handler: async (context, { id, split_name, examples, remove }) =>
      (await changeSplit(context, await getDataset(context, id), examples, split_name, !remove)).ids,
  }),
];
