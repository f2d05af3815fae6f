import { z } from "zod";
import { invalid } from "../../lib/errors.ts";
import { parseId } from "../../lib/ids.ts";
import { asObject, asText, type JsonObject } from "../../lib/json.ts";
import { payloadFromValue } from "../../lib/payload.ts";
import { id, name, validate } from "../../lib/schemas.ts";
import { clip } from "../../lib/text.ts";
import { formatTime, nowMicros } from "../../lib/time.ts";
import type { RunUpdate } from "../../runs/run-update.ts";
import type { Batch, ProjectReference } from "../batch.ts";
import { Attributes } from "./attributes.ts";
import { groupByOrigin, type Origin } from "./origins.ts";
import { asFields, errorOf, extraOf, inputsOf, readSpan } from "./read-span.ts";
import { Reading, type Span, type SpanEvent } from "./reading.ts";
import { asUuid, listIn, readEntries, readId, readSpanIds, readTime, runIdOf } from "./values.ts";

/** `resources` are `ResourceSpans`, and `projectName` is the one that the request's headers give. */
export function decodeTraces(batch: Batch, resources: unknown[], projectName: string | undefined): void {
  for (const { origin, spans } of groupByOrigin(resources, projectName))
    for (const span of spans) decodeSpan(batch, asObject(span), origin);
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

const chosenIds = z.object({
  id: id.optional(),
  traceId: id.optional(),
  parentId: id.nullish(),
  exampleId: id.optional(),
});
const chosenProject = z.object({ projectId: id.optional(), projectName: name.optional() });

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
  const chosen = validate(chosenIds, reading.ids);
  validate(chosenProject, {
    projectId: reading.projectId,
    projectName: reading.projectName ?? origin.projectName,
  });

  const links = listIn(wire, "links").map((link) => ({
    ...readSpanIds(asObject(link)),
    attributes: Object.fromEntries(readEntries(link)),
  }));
  const inputs = inputsOf(reading);
  const extra = extraOf(span, reading, origin);
  if (links.length > 0) extra.links = links;
  return {
    kind: "post",
    id: chosen.id ?? runIdOf(ids),
    traceId: chosen.traceId ?? asUuid(ids.trace),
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
      inputs,
      outputs: asFields(reading.outputs, "output"),
      error: errorOf(span, asObject(wire.status)) ?? reading.error,
      events: eventsOf(span, reading),
      extra,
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
