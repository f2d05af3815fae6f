import { isUtf8 } from "node:buffer";
import { z } from "zod";
import type { Context } from "../../access/context.ts";
import { type Endpoint, type EndpointRequest, endpoint } from "../../access/endpoint.ts";
import { badRequest, RequestError } from "../../lib/errors.ts";
import { isJsonObject } from "../../lib/json.ts";
import { Slots } from "../../lib/slots.ts";
import { Batch } from "../batch.ts";
import { ingest } from "../intake.ts";
import { decodeLogs } from "./decode-logs.ts";
import { decodeTraces } from "./decode-traces.ts";
import { listIn } from "./values.ts";

const isProtobuf = (contentType: string | undefined): boolean =>
  /^application\/(x-)?protobuf\b/i.test(contentType ?? "");

/** Loaded on first use, which spares start-up the parsing of its schema. */
const protobuf = () => import("./protobuf.ts");

async function readResources(request: EndpointRequest, type: "Traces" | "Logs"): Promise<unknown[]> {
  const field = type === "Traces" ? "resourceSpans" : "resourceLogs";
  const contentType = request.header("content-type");
  if (isProtobuf(contentType)) return listIn((await protobuf()).decodeProtobuf(type, request.body), field);
  if (!/^application\/json\b/i.test(contentType ?? ""))
    throw new RequestError(415, "OTLP needs a Content-Type of application/x-protobuf or application/json");
  // A file of captured requests is often a list of them.
  return [request.json()].flat().flatMap((body) => {
    if (isJsonObject(body) && (field in body || Object.keys(body).length === 0)) return listIn(body, field);
    throw badRequest(`The request body must be an object that holds ${field}`);
  });
}

/** OTLP answers in the encoding of the request. */
async function reply(
  contentType: string | undefined,
  status: number,
  json: object,
  binary = json,
): Promise<Response> {
  if (!isProtobuf(contentType))
    return new Response(JSON.stringify(json), { status, headers: { "content-type": "application/json" } });
  const body = (await protobuf()).encodeProtobuf(status === 200 ? "Reply" : "Status", binary);
  return new Response(body, { status, headers: { "content-type": "application/x-protobuf" } });
}

/** Success, partial success, or a refusal if every row was bad. `reason` is for rows that have no rejection. */
function acknowledge(
  request: EndpointRequest,
  { accepted, rejections: [first] }: Batch,
  { field, rejected, reason }: { field: string; rejected: number; reason?: string },
): Promise<Response> {
  const errorMessage = first ? `Rejected ${first.subject}: ${first.reason}` : reason;
  if (first && accepted === 0)
    throw new RequestError(first.status === 413 ? 413 : 400, errorMessage as string);
  const contentType = request.header("content-type");
  if (rejected === 0) return reply(contentType, 200, {});
  return reply(
    contentType,
    200,
    { partialSuccess: { [field]: String(rejected), errorMessage } },
    { partialSuccess: { rejected, errorMessage } },
  );
}

/** Langfuse names a project by its public key. */
function projectInHeaders(request: EndpointRequest): string | undefined {
  const given = request.header("langsmith-project") || request.header("x-langfuse-public-key");
  // Node reads headers as Latin-1, whatever was sent.
  const bytes = Buffer.from(given ?? "", "latin1");
  return (isUtf8(bytes) ? bytes.toString() : given) || undefined;
}

async function receiveTraces(context: Context, request: EndpointRequest): Promise<Response> {
  const batch = new Batch(request.body.length);
  decodeTraces(batch, await readResources(request, "Traces"), projectInHeaders(request));
  await ingest(context, batch);
  return acknowledge(request, batch, { field: "rejectedSpans", rejected: batch.rejections.length });
}

/** One at a time, because each adds to the records that the one before it stored. */
const logRequests = new Slots(1);

async function receiveLogs(context: Context, request: EndpointRequest): Promise<Response> {
  const batch = new Batch(request.body.length);
  const resources = await readResources(request, "Logs");
  const rejected = await logRequests.use(async () => {
    const declined = await decodeLogs(context, batch, resources);
    await ingest(context, batch);
    return declined;
  });
  const reason = "Plumbline keeps only gen_ai log records that name their span";
  return acknowledge(request, batch, { field: "rejectedLogRecords", rejected, reason });
}

const otlpEndpoint = (path: `/${string}`, receive: typeof receiveTraces): Endpoint =>
  endpoint({
    route: `POST ${path}`,
    permission: "ingest",
    rawBody: true,
    input: z.object({}),
    handler: (context, _, request) => receive(context, request),
    // Exporters drop a batch after a 500, and send it again after a 503.
    refuse: (status, message, contentType) => reply(contentType, status === 500 ? 503 : status, { message }),
  });

/** The standard `/v1/traces`, LangSmith's `/otel/v1/traces` and Langfuse's `/api/public/otel/v1/traces`. */
const bases = ["/", "/otel/v1/", "/public/otel/v1/"] as const;

export const otlpEndpoints = [
  ...bases.map((base) => otlpEndpoint(`${base}traces`, receiveTraces)),
  ...bases.map((base) => otlpEndpoint(`${base}logs`, receiveLogs)),
  // Where the Python LangSmith SDK's own exporter posts.
  otlpEndpoint("/otel", receiveTraces),
];
