import { z } from "zod";
import type { Scope } from "../../access/context.ts";
import { type EndpointRequest, endpoint, publicEndpoint } from "../../access/endpoint.ts";
import { RequestError } from "../../lib/errors.ts";
import type { JsonObject } from "../../lib/json.ts";
import { megabyte } from "../../lib/limits.ts";
import { readMultipart } from "../../lib/multipart.ts";
import { Batch, checkRowCount } from "../batch.ts";
import { ingest } from "../intake.ts";
import { decodeMultipart } from "./decode-multipart.ts";
import { decodeRun } from "./decode-run.ts";

/** The SDKs choose their behaviour by this, so it describes the protocol and not Plumbline's own version. */
const protocolInfo = {
  version: "0.18.0",
  batch_ingest_config: {
    use_multipart_endpoint: true,
    size_limit: 100,
    size_limit_bytes: 20 * megabyte,
    scale_up_qsize_trigger: 1000,
    scale_up_nthreads_limit: 16,
    scale_down_nempty_trigger: 4,
  },
  instance_flags: {
    dataset_examples_multipart_enabled: true,
    zstd_compression_enabled: true,
    gzip_body_enabled: true,
  },
};

const listedRejections = 100;

/** 202 with the rejects listed, unless nothing at all could be stored. */
async function receive(
  scope: Scope,
  request: EndpointRequest,
  decode: (batch: Batch) => void,
): Promise<JsonObject> {
  const batch = new Batch(request.body.length);
  decode(batch);
  await ingest(scope, batch);
  const rejected = batch.rejections
    .slice(0, listedRejections)
    .map(({ subject, reason }) => ({ subject, reason }));
  const [first] = batch.rejections;
  if (first && batch.accepted === 0) {
    throw new RequestError(first.status, `Rejected ${first.subject}: ${first.reason}`, { rejected });
  }
  return { accepted: batch.accepted, rejected };
}

const accepting = { permission: "ingest", status: 202 } as const;
const rows = z.array(z.unknown()).nullish();

export const ingestEndpoints = [
  publicEndpoint({ route: "GET /info", input: z.object({}), handler: async () => protocolInfo }),
  endpoint({
    ...accepting,
    route: "POST /runs",
    rawBody: true,
    input: z.object({}),
    handler: (context, _, request) =>
      receive(context, request, (batch) => decodeRun(batch, { kind: "post", body: request.json() })),
  }),
  endpoint({
    ...accepting,
    route: "PATCH /runs/:id",
    rawBody: true,
    input: z.object({ id: z.string() }),
    handler: (context, { id }, request) =>
      receive(context, request, (batch) => decodeRun(batch, { kind: "patch", id, body: request.json() })),
  }),
  endpoint({
    ...accepting,
    route: "POST /runs/batch",
    input: z
      .object({ post: rows, patch: rows })
      .refine(({ post, patch }) => post ?? patch, "expected a list of runs under post or patch"),
    handler: (context, { post, patch }, request) =>
      receive(context, request, (batch) => {
        checkRowCount((post?.length ?? 0) + (patch?.length ?? 0));
        for (const body of post ?? []) decodeRun(batch, { kind: "post", body });
        for (const body of patch ?? []) decodeRun(batch, { kind: "patch", body });
      }),
  }),
  endpoint({
    ...accepting,
    route: "POST /runs/multipart",
    rawBody: true,
    input: z.object({}),
    handler: (context, _, request) =>
      receive(context, request, (batch) =>
        decodeMultipart(batch, readMultipart(request.body, request.header("content-type"))),
      ),
  }),
];
