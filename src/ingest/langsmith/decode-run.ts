import { z } from "zod";
import { invalid } from "../../lib/errors.ts";
import { newId, parseId } from "../../lib/ids.ts";
import { isJsonObject, type JsonObject, parseJson, stringifyJson } from "../../lib/json.ts";
import { type Payload, payloadFromBytes, payloadFromValue } from "../../lib/payload.ts";
import { id, name, validate, wireTime } from "../../lib/schemas.ts";
import { clip } from "../../lib/text.ts";
import { nowMicros } from "../../lib/time.ts";
import { idsInOrder } from "../../runs/langsmith/dotted-order.ts";
import type { RunUpdate } from "../../runs/run-update.ts";
import { runTypes } from "../../runs/tables.ts";
import type { Batch, ProjectReference } from "../batch.ts";

export const wireFields = ["inputs", "outputs", "extra", "events", "error", "serialized"] as const;
export type WireField = (typeof wireFields)[number];

export interface WireRun {
  kind: RunUpdate["kind"];
  /** From the path or the part's name, where there is one. */
  id?: string;
  /** The run's JSON, parsed or not. */
  body: unknown;
  /** Fields that came as parts of their own. */
  parts?: Partial<Record<WireField, Buffer>>;
}

const wireRun = z.object({
  id: id.nullish(),
  name: z.string().nullish(),
  run_type: z.string().toLowerCase().pipe(z.enum(runTypes)).nullish(),
  start_time: wireTime.nullish(),
  end_time: wireTime.nullish(),
  trace_id: id.nullish(),
  parent_run_id: id.nullish(),
  dotted_order: z.string().nullish(),
  reference_example_id: id.nullish(),
  session_id: id.nullish(),
  session_name: z.union([name, z.literal("")]).nullish(),
  tags: z.array(z.unknown()).nullish(),
});

/** Adds a run to the batch, or else its rejection. */
export function decodeRun(batch: Batch, wire: WireRun): void {
  let body = wire.body;
  const decode = (): void => {
    if (body instanceof Buffer) body = exactly(payloadFromBytes(body, "the run")).value;
    if (!isJsonObject(body)) throw invalid("a run must be a JSON object");
    batch.addRun(...toUpdate(wire, body));
  };
  const named = (): ProjectReference => {
    const { session_id, session_name } = isJsonObject(body) ? body : {};
    return { id: parseId(session_id) ?? undefined, name: name.safeParse(session_name).data };
  };
  const givenId = wire.id ?? (isJsonObject(body) ? body.id : undefined);
  batch.attempt(`run ${typeof givenId === "string" ? givenId : "without an id"}`, decode, named);
}

function toUpdate({ kind, id: givenId, parts }: WireRun, body: JsonObject): [RunUpdate, ProjectReference] {
  if (givenId !== undefined) body.id = givenId;
  const run = validate(wireRun, body);
  if (kind === "patch" && !run.id) throw invalid("a patch needs the id of its run");
  if (kind === "post" && run.name == null) throw invalid("name: a new run needs one");
  if (kind === "post" && !run.run_type)
    throw invalid(`run_type: a new run needs one of ${runTypes.join(", ")}`);

  const payloads: RunUpdate["payloads"] = {};
  for (const field of wireFields) {
    const part = parts?.[field];
    const payload = part
      ? payloadFromBytes(part, field)
      : body[field] == null
        ? null
        : payloadFromValue(body[field], field);
    if (payload?.value != null) payloads[field] = conform(field, payload);
  }
  const lineage = run.dotted_order ? idsInOrder(run.dotted_order).map(parseId) : [];
  // One that does not parse is worked out from the parents instead.
  if (run.dotted_order && lineage.at(-1) === run.id && !lineage.includes(null))
    payloads.dottedOrder = payloadFromValue(run.dotted_order, "dotted_order");

  const update: RunUpdate = {
    kind,
    id: run.id ?? newId(),
    name: run.name == null ? undefined : clip(run.name, 1000),
    runType: run.run_type ?? undefined,
    startTime: run.start_time ?? (kind === "post" ? (run.end_time ?? nowMicros()) : undefined),
    endTime: run.end_time ?? undefined,
    traceId: run.trace_id ?? lineage[0] ?? undefined,
    parentId: run.parent_run_id ?? lineage.at(-2) ?? undefined,
    exampleId: run.reference_example_id ?? undefined,
    tags: run.tags?.map((tag) => (typeof tag === "string" ? tag : payloadFromValue(tag, "tags").text)),
    payloads,
  };
  return [update, { id: run.session_id ?? undefined, name: run.session_name || undefined }];
}

/** With big integers exact in the value too. */
const exactly = ({ text, value }: Payload): Payload => ({
  text,
  value: /\d{16}/.test(text) ? parseJson(text) : value,
});

/** Python's models refuse a run whose fields have other types than these, so they are wrapped on the way in. */
function conform(field: WireField, payload: Payload): Payload {
  const { text, value } = payload;
  if (field === "error")
    return typeof value === "string" ? payload : { text: stringifyJson(text), value: text };
  if (field === "events") return Array.isArray(value) ? payload : { text: `[${text}]`, value: [value] };
  if (isJsonObject(value)) return field === "extra" ? exactly(payload) : payload;
  const key = { inputs: "input", outputs: "output", extra: "value", serialized: "value" }[field];
  return { text: `{"${key}":${text}}`, value: { [key]: value } };
}
