import { z } from "zod";
import type { Scope } from "../../access/context.ts";
import { type Endpoint, endpoint, type PublicEndpoint, publicEndpoint } from "../../access/endpoint.ts";
import { id } from "../../lib/schemas.ts";
import { getRun, loadRuns } from "../query/find.ts";
import { openShare, sharedRun, shareRun, shareTokens, unshareRun } from "../sharing/shares.ts";
import { ids } from "./run-query.ts";
import { toWireRuns } from "./run-shape.ts";
import { selects } from "./v2/conventions.ts";
import { toV2Runs } from "./v2/run-shape.ts";

const ofRun = z.object({ id });

/** In this protocol, a link belongs to the whole trace. */
async function rootOf({ db, workspace }: Scope, runId: string): Promise<string> {
  const { traceId } = await getRun(db.read, workspace, runId);
  return (await loadRuns(db.read, workspace, { traceIds: [traceId], isRoot: true }))[0]?.id ?? runId;
}

const sharing = (route: Endpoint["route"]): Endpoint =>
  endpoint({
    route,
    permission: "write",
    input: ofRun,
    handler: async (context, { id }) => ({
      run_id: id,
      share_token: await shareRun(context, await rootOf(context, id)),
    }),
  });

const unsharing = (route: Endpoint["route"], status: number): Endpoint =>
  endpoint({
    route,
    status,
    permission: "write",
    input: ofRun,
    handler: async (context, { id }) => unshareRun(context, await rootOf(context, id)),
  });

const readingOne = (route: Endpoint["route"]): PublicEndpoint =>
  publicEndpoint({
    route,
    input: z.object({ token: id, id: id.optional() }),
    async handler(context, { token, id }) {
      const share = await openShare(context, token);
      return (await toWireRuns(share.reader, [id ? sharedRun(share, id) : share.runs[0]]))[0];
    },
  });

export const shareEndpoints = [
  sharing("PUT /runs/:id/share"),
  sharing("POST /v2/runs/:id/share"),
  unsharing("DELETE /runs/:id/share", 200),
  unsharing("DELETE /v2/runs/:id/share", 204),
  endpoint({
    route: "GET /runs/:id/share",
    permission: "read",
    input: ofRun,
    async handler(context, { id }) {
      const [token] = (await shareTokens(context, [await rootOf(context, id)])).values();
      return token && { run_id: id, share_token: token };
    },
  }),

  readingOne("GET /public/:token/run"),
  readingOne("GET /public/:token/run/:id"),
  publicEndpoint({
    route: "POST /public/:token/runs/query",
    input: z.object({ token: id, id: ids }),
    async handler(context, { token, id: wanted }) {
      const { reader, runs } = await openShare(context, token);
      return {
        runs: await toWireRuns(
          reader,
          runs.filter(({ id }) => wanted?.includes(id) ?? true),
        ),
        cursors: { next: null, prev: null },
      };
    },
  }),
  publicEndpoint({
    route: "POST /v2/public/:token/runs/query",
    input: z.object({ token: id, selects }),
    async handler(context, input) {
      const { reader, runs } = await openShare(context, input.token);
      return { items: await toV2Runs(reader, runs, publicFields(input.selects)) };
    },
  }),
  publicEndpoint({
    route: "GET /v2/public/:token/run/:id",
    input: z.object({ token: id, id, selects }),
    async handler(context, input) {
      const share = await openShare(context, input.token);
      return (await toV2Runs(share.reader, [sharedRun(share, input.id)], publicFields(input.selects)))[0];
    },
  }),
];

/** A link to one step must not lead to the link to its whole trace. */
const publicFields = (fields: string[]): string[] => fields.filter((field) => field !== "share_url");
