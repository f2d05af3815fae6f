import { z } from "zod";
import type { Context } from "../../access/context.ts";
import { groupBy } from "../../lib/collections.ts";
import { badRequest, invalid } from "../../lib/errors.ts";
import { isJsonObject, type JsonObject, parseJson, rawJson } from "../../lib/json.ts";
import type { FormPart } from "../../lib/multipart.ts";
import { checkPayloadSize, payloadFromBytes } from "../../lib/payload.ts";
import { id, jsonObject, jsonObjectText, validate, wireTime } from "../../lib/schemas.ts";
import { formatTime } from "../../lib/time.ts";
import { toWireAttachments } from "../../runs/langsmith/run-shape.ts";
import { viewAttachments } from "../attachments.ts";
import type { RunCopy } from "../from-runs.ts";
import { metadataOf } from "../read-examples.ts";
import { splitNames } from "../splits.ts";
import type { Example } from "../tables.ts";

export const wireExample = z.object({
  id: id.nullish(),
  dataset_id: id.nullish(),
  inputs: jsonObjectText("inputs").nullish(),
  outputs: jsonObjectText("outputs").nullish(),
  metadata: jsonObject.nullish(),
  split: splitNames.nullish(),
  created_at: wireTime.nullish(),
  source_run_id: id.nullish(),
  use_source_run_io: z.boolean().nullish(),
  use_source_run_attachments: z.array(z.string()).nullish(),
  attachments_operations: z
    .object({ retain: z.array(z.string()).nullish(), rename: z.record(z.string(), z.string()).nullish() })
    .nullish(),
});

export type WireExample = z.output<typeof wireExample>;

export function fromWireExample(wire: WireExample): RunCopy {
  const {
    use_source_run_io: copies,
    use_source_run_attachments: attachments,
    attachments_operations: keep,
  } = wire;
  return {
    id: wire.id ?? undefined,
    inputs: wire.inputs ?? undefined,
    outputs: wire.outputs ?? undefined,
    metadata: wire.metadata ?? undefined,
    splits: wire.split ?? undefined,
    createdAt: wire.created_at ?? undefined,
    sourceRunId: wire.source_run_id ?? undefined,
    copy:
      copies || attachments?.length
        ? { inputs: !!copies, outputs: !!copies, attachments: attachments ?? undefined }
        : undefined,
    keep: keep ? { retain: keep.retain ?? [], rename: keep.rename ?? {} } : undefined,
  };
}

/** Parts are named `{id}`, `{id}.inputs`, `{id}.outputs`, `{id}.attachment.{name}` and `{id}.attachments_operations`. */
export function fromExampleParts(parts: FormPart[]): RunCopy[] {
  return Array.from(
    groupBy(parts, ({ name }) => name.split(".", 1)[0] as string),
    ([exampleId, own]) => {
      let fields: JsonObject = {};
      const change: RunCopy & Required<Pick<RunCopy, "attachments">> = { attachments: [] };
      for (const part of own) {
        const [field, what] = [part.name.slice(exampleId.length + 1), `The part ${part.name}`];
        if (field.startsWith("attachment.")) {
          checkPayloadSize(part.bytes.length, what);
          change.attachments.push({
            name: field.slice("attachment.".length),
            contentType: part.contentType,
            content: part.bytes,
          });
          continue;
        }
        const { text, value } = payloadFromBytes(part.bytes, what);
        if (value === null) continue;
        if (!isJsonObject(value)) throw invalid(`${what} must be a JSON object`);
        if (field === "inputs" || field === "outputs") change[field] = text;
        else if (field === "attachments_operations") fields[field] = value;
        else if (field === "") fields = { ...fields, ...(parseJson(text) as JsonObject) };
        else throw badRequest(`${what} is not part of an example`);
      }
      return Object.assign(fromWireExample(validate(wireExample, { ...fields, id: exampleId })), change);
    },
  );
}

export function toWireExample(
  context: Pick<Context, "origin" | "signer">,
  example: Example,
  datasetId: string,
): JsonObject {
  return {
    id: example.id,
    dataset_id: datasetId,
    name: `#${example.id.slice(-4)}`,
    inputs: rawJson(example.inputs),
    outputs: rawJson(example.outputs),
    metadata: metadataOf(example),
    source_run_id: example.sourceRunId,
    attachment_urls:
      example.attachments === null ? null : toWireAttachments(viewAttachments(context, example)),
    created_at: formatTime(example.createdAt),
    modified_at: formatTime(example.validFrom),
  };
}
