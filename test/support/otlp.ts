import { randomBytes } from "node:crypto";
import { ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import { readMessages, textOf } from "../../src/lib/messages/read-messages.ts";

function toAnyValue(value) {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(toAnyValue) } };
  if (typeof value === "object") return { kvlistValue: { values: toKeyValues(value) } };
  if (typeof value === "bigint" || Number.isInteger(value)) return { intValue: String(value) };
  return { [{ string: "stringValue", boolean: "boolValue", number: "doubleValue" }[typeof value]]: value };
}

const toKeyValues = (attributes = {}) =>
  Object.entries(attributes).map(([key, value]) => ({ key, value: toAnyValue(value) }));

const withKeyValues = (item) => ({ ...item, attributes: toKeyValues(item.attributes) });

/** A finished span whose `attributes` are a plain object. Give `parent` for a child. */
export function makeSpan({ parent, ...fields } = {}) {
  const start = BigInt(Date.now() - 1000) * 1_000_000n + 123_456n;
  return {
    traceId: parent?.traceId ?? randomBytes(16).toString("hex"),
    spanId: randomBytes(8).toString("hex"),
    parentSpanId: parent?.spanId,
    name: "step",
    startTimeUnixNano: String(start),
    endTimeUnixNano: String(start + 500_000_000n),
    ...fields,
  };
}

/** The id under which the docs say that a span is stored. */
export const runIdOf = ({ traceId, spanId }) =>
  (traceId.slice(16) + spanId).replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");

const json = { "content-type": "application/json" };

/** These three return a body and its headers. */
export function tracesAsJson(spans, resource) {
  const wire = spans.map((span) => ({ ...withKeyValues(span), events: span.events?.map(withKeyValues) }));
  return [
    { resourceSpans: [{ resource: { attributes: toKeyValues(resource) }, scopeSpans: [{ spans: wire }] }] },
    json,
  ];
}

export function logsAsJson(span, records) {
  const { traceId, spanId } = span;
  const logRecords = records.map(({ body, ...record }) => ({
    traceId,
    spanId,
    ...withKeyValues(record),
    body: body && toAnyValue(body),
  }));
  return [{ resourceLogs: [{ scopeLogs: [{ logRecords }] }] }, json];
}

/** Written by OpenTelemetry's own serializer. */
export function tracesAsProtobuf(spans) {
  const [resource, instrumentationScope] = [{ attributes: {} }, { name: "test" }];
  const time = (nanos) => [Number(nanos.slice(0, -9)), Number(nanos.slice(-9))];
  const readable = spans.map(({ traceId, spanId, parentSpanId, ...span }) => ({
    spanContext: () => ({ traceId, spanId, traceFlags: 1 }),
    parentSpanContext: parentSpanId && { traceId, spanId: parentSpanId },
    name: span.name,
    kind: 0,
    startTime: time(span.startTimeUnixNano),
    endTime: time(span.endTimeUnixNano),
    attributes: span.attributes ?? {},
    status: span.status ?? { code: 0 },
    events: (span.events ?? []).map((event) => ({ ...event, time: time(span.startTimeUnixNano) })),
    links: [],
    resource,
    instrumentationScope,
  }));
  return [ProtobufTraceSerializer.serializeRequest(readable), { "content-type": "application/x-protobuf" }];
}

/** A payload's conversation, a line for each message. */
export const transcript = (payload) =>
  readMessages(payload)?.map((message) => {
    const calls = message.parts
      .filter(({ type }) => type === "toolCall")
      .map((call) => `${call.name}(${JSON.stringify(call.arguments)})`);
    return `${message.role}: ${[textOf(message), ...calls].filter(Boolean).join(" ")}`;
  });

/** Every run of a project in full, parents before children, each with its `depth`. */
export async function readProject(server, project) {
  const listed = await server.client.runs.list({ project, rootsOnly: false, limit: 1000 });
  const runs = await Promise.all(listed.runs.map(({ id }) => server.client.runs.get({ id })));
  runs.sort((a, b) => a.startTime - b.startTime || a.endTime - b.endTime);
  const ids = new Set(runs.map(({ id }) => id));
  const below = (parent, depth) =>
    runs
      .filter(({ parentId }) => (ids.has(parentId) ? parentId : null) === parent)
      .flatMap((run) => [{ ...run, depth }, ...below(run.id, depth + 1)]);
  return below(null, 0);
}

/** A line for each run, indented by its depth, with its tokens in and out. */
export const outline = (runs) =>
  runs.map(({ depth, name, runType, usage }) => {
    const tokens = usage.totalTokens === null ? "" : ` ${usage.inputTokens}/${usage.outputTokens}`;
    return `${"  ".repeat(depth)}${name} (${runType})${tokens}`;
  });
