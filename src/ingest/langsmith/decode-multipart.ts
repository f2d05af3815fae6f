import { fromWireFeedback, wireFeedback } from "../../feedback/langsmith/shape.ts";
import { badRequest } from "../../lib/errors.ts";
import { isJsonObject, parseJson } from "../../lib/json.ts";
import type { FormPart } from "../../lib/multipart.ts";
import { checkPayloadSize, payloadFromBytes } from "../../lib/payload.ts";
import { id as idSchema, validate } from "../../lib/schemas.ts";
import { type Batch, checkRowCount } from "../batch.ts";
import { decodeRun, type WireField, type WireRun, wireFields } from "./decode-run.ts";

const partName = /^(post|patch|attachment|feedback)\.([^.]*)(?:\.(.*))?$/s;

export function decodeMultipart(batch: Batch, parts: FormPart[]): void {
  const runs: WireRun[] = [];
  const latest = new Map<string, Required<WireRun>>();

  for (const part of parts) {
    const [, kind, id = "", field] = partName.exec(part.name) ?? [];
    if (kind !== "post" && kind !== "patch") {
      batch.attempt(`part ${part.name}`, () => decodeOtherPart(batch, part, kind, id, field));
      continue;
    }
    let run = latest.get(kind + id);
    // A second main part is a second patch of the same run, and must not replace the first.
    if (!run || (field === undefined && run.body !== undefined)) {
      run = { kind, id, body: undefined, parts: {} };
      latest.set(kind + id, run);
      runs.push(run);
    }
    if (field === undefined) run.body = part.bytes;
    else if (wireFields.includes(field as WireField)) run.parts[field as WireField] = part.bytes;
  }

  checkRowCount(runs.length + batch.feedback.length);
  for (const run of runs) decodeRun(batch, { ...run, body: run.body ?? {} });
}

function decodeOtherPart(
  batch: Batch,
  part: FormPart,
  kind: string | undefined,
  id: string,
  name: string | undefined,
): void {
  if (kind === "feedback") {
    const body = parseJson(payloadFromBytes(part.bytes, "the feedback").text);
    batch.feedback.push(
      fromWireFeedback(validate(wireFeedback, isJsonObject(body) ? { id, ...body } : body)),
    );
  } else if (kind === "attachment" && name) {
    checkPayloadSize(part.bytes.length, "the attachment");
    batch.attachments.push({
      runId: validate(idSchema, id),
      name,
      contentType: part.contentType,
      content: part.bytes,
    });
  } else {
    throw badRequest(
      "a part's name must be post.{run}, patch.{run}, attachment.{run}.{name} or feedback.{id}",
    );
  }
}
