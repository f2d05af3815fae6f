import { z } from "zod";
import { publicEndpoint } from "../../access/endpoint.ts";
import { operation } from "../../access/operation.ts";
import { id } from "../../lib/schemas.ts";
import { describeRuns, summarizeRuns } from "../views.ts";
import { openShare, sharedRun, shareRun, shareTokens, shareUrl, unshareRun } from "./shares.ts";

const input = z.object({ id });

export const shareOperations = {
  share: operation({
    summary: "Make a link that shows a run and all below it to anyone, without a key",
    permission: "write",
    input,
    output: z.object({ url: z.string() }),
    handler: async (context, { id }) => ({ url: shareUrl(context.origin, await shareRun(context, id)) }),
  }),

  sharing: operation({
    summary: "A run's public link, if it has one",
    permission: "read",
    input,
    output: z.object({ url: z.string().nullable() }),
    async handler(context, { id }) {
      const token = (await shareTokens(context, [id])).get(id);
      return { url: token ? shareUrl(context.origin, token) : null };
    },
  }),

  unshare: operation({
    summary: "End a run's public link",
    permission: "write",
    input,
    output: z.object({}),
    async handler(context, { id }) {
      await unshareRun(context, id);
      return {};
    },
  }),
};

/** The public page's twins of `runs.trace` and `runs.get`. */
export const sharedTraceEndpoints = [
  publicEndpoint({
    route: "GET /public/:token/trace",
    input: z.object({ token: id }),
    async handler(context, { token }) {
      const { reader, runs } = await openShare(context, token);
      return { traceId: runs[0].traceId, runs: await summarizeRuns(reader, runs) };
    },
  }),
  publicEndpoint({
    route: "GET /public/:token/trace/:id",
    input: z.object({ token: id, id }),
    async handler(context, { token, id }) {
      const share = await openShare(context, token);
      return (await describeRuns(share.reader, [sharedRun(share, id)]))[0];
    },
  }),
];
