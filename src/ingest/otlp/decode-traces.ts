import { z } from "zod";
import { invalid } from "../../lib/errors.ts";
import { parseId } from "../../lib/ids.ts";
import { asObject, asText, type JsonObject } from "../../lib/json.ts";
import { payloadFromValue } from "../../lib/payload.ts";
import { id, name, validate } from "../../lib/schemas.ts";
import { clip } from "../../lib/text.ts";
import { formatTime, nowMicros } from "../../lib/time.ts";
import type { RunUpdate } from "../../runs/run-update.ts";
import { type Batch, checkRowCount, type ProjectReference } from "../batch.ts";
import { Attributes } from "./attributes.ts";
import { asFields, errorOf, extraOf, inputsOf, readSpan } from "./read-span.ts";
import { Reading, type Span, type SpanEvent } from "./reading.ts";
import { listIn, readEntries, readId, readSpanIds, readTime, runIdOf } from "./values.ts";

/** What the spans of one resource and scope share. */
interface Origin {
  projectName: string | undefined;
  labels: [string, unknown][];
  runtime: JsonObject;
}

/** Of a resource's attributes, those that describe the machine are not worth indexing. */
const machineDetail = /^(telemetry|process|host|os|container)\.|^service\.instance\.id$/;

/** `resources` are `ResourceSpans`, and `projectName` is the one that the request's headers give. */
export function decodeTraces(batch: Batch, resources: unknown[], projectName: string | undefined): void {
  const scopes = resources.flatMap((resource) => listIn(resource, "scopeSpans"));
  checkRowCount(scopes.reduce((count: number, scope) => count + listIn(scope, "spans").length, 0));

  for (const resource of resources) {
    const attributes = readEntries(asObject(resource).resource);
    const labels = [...attributes].filter(([key]) => !machineDetail.test(key));
    const machine = Object.fromEntries([...attributes].filter(([key]) => machineDetail.test(key)));
    for (const scoped of listIn(resource, "scopeSpans")) {
      const scope = asObject(asObject(scoped).scope);
      const origin: Origin = {
        projectName: projectName ?? asText(attributes.get("openinference.project.name")),
        labels,
        runtime: {
          ...machine,
          ...Object.fromEntries(readEntries(scope)),
          library: asText(scope.name),
          library_version: asText(scope.version),
        },
      };
      for (const span of listIn(scoped, "spans")) decodeSpan(batch, asObject(span), origin);
    }
  }
}

function decodeSpan(batch: Batch, wire: JsonObject, origin: Origin): void {
  const reading = new Reading();
  const project = (): ProjectReference => ({
    id: parseId(reading.projectId) ?? undefined,
    name: name.safeParse(reading.projectName ?? origin.projectName).data,
  });
  batch.attempt(
    `span "${clip(asText(wire.name) ?? "", 100)}"`,
    () => batch.addRun(toUpdate(wire, reading, origin), project()),
    project,
  );
}

const chosenByAttributes = z.object({
  id: id.optional(),
  traceId: id.optional(),
  parentId: id.nullish(),
  exampleId: id.optional(),
  projectId: id.optional(),
  projectName: name.optional(),
});

function toUpdate(wire: JsonObject, reading: Reading, origin: Origin): RunUpdate {
  const ids = readSpanIds(wire);
  if (!ids) throw invalid("a span needs a traceId and a spanId that are not all zeros");
  const parent = readId(wire.parentSpanId, 8, "parentSpanId");
  const endTime = readTime(wire.endTimeUnixNano, "endTimeUnixNano");
  const span: Span = {
    spanId: ids.span,
    attributes: new Attributes(readEntries(wire)),
    events: listIn(wire, "events").map((event) => readEvent(asObject(event))),
    startTime: readTime(wire.startTimeUnixNano, "startTimeUnixNano") ?? endTime ?? nowMicros(),
    isRoot: parent === undefined,
  };
  const runType = readSpan(span, reading);
  const chosen = validate(chosenByAttributes, {
    ...reading.ids,
    projectId: reading.projectId,
    projectName: reading.projectName ?? origin.projectName,
  });

  const links = listIn(wire, "links").map((link) => ({
    ...readSpanIds(asObject(link)),
    attributes: Object.fromEntries(readEntries(link)),
  }));
  return {
    kind: "post",
    id: chosen.id ?? runIdOf(ids),
    traceId: chosen.traceId ?? (parseId(ids.trace) as string),
    parentId:
      chosen.parentId === null
        ? undefined
        : (chosen.parentId ?? (parent && runIdOf({ trace: ids.trace, span: parent }))),
    exampleId: chosen.exampleId,
    name: clip(reading.name ?? asText(wire.name) ?? "unnamed", 1000),
    runType,
    startTime: span.startTime,
    endTime,
    tags: reading.tags,
    payloads: toPayloads({
      inputs: inputsOf(reading),
      outputs: asFields(reading.outputs, "output"),
      error: errorOf(span, asObject(wire.status)) ?? reading.error,
      events: eventsOf(span, reading),
      extra: {
        ...extraOf(span, reading, origin.labels),
        runtime: origin.runtime,
        links: links.length > 0 ? links : undefined,
      },
    }),
  };
}

export function toPayloads(
  values: Partial<Record<keyof RunUpdate["payloads"], unknown>>,
): RunUpdate["payloads"] {
  const payloads: RunUpdate["payloads"] = {};
  for (const [field, value] of Object.entries(values))
    if (value !== undefined) payloads[field as keyof typeof payloads] = payloadFromValue(value, field);
  return payloads;
}

function readEvent(event: JsonObject): SpanEvent {
  return {
    name: asText(event.name) ?? "",
    time: readTime(event.timeUnixNano, "an event's timeUnixNano"),
    attributes: Object.fromEntries(readEntries(event)),
  };
}

/** In the shape of the LangSmith SDKs' events, where `new_token` marks the first token. */
function eventsOf({ events, startTime }: Span, { firstTokenTime }: Reading): JsonObject[] | undefined {
  const listed: JsonObject[] = events.map(({ name, time, attributes }) => ({
    name,
    time: formatTime(time ?? startTime),
    kwargs: attributes,
  }));
  if (Number.isSafeInteger(firstTokenTime))
    listed.push({ name: "new_token", time: formatTime(firstTokenTime as number) });
  return listed.length > 0 ? listed : undefined;
}
