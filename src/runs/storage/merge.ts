/** Merges an update into a run, so that the result does not depend on the order of the post and its patches. */
import { flag } from "../../db/tables.ts";
import { isJsonObject, type JsonObject, parseJson, stringifyJson } from "../../lib/json.ts";
import type { PreparedUpdate } from "../run-update.ts";
import type { StoredRun } from "../tables.ts";
import { type Usage, usageInMetadata } from "../usage.ts";
import type { Draft } from "./draft.ts";
import { labelText, metadataLabels, tagLabels } from "./labels.ts";
import { payloadFields } from "./payloads.ts";

const columns = ["name", "runType", "startTime", "endTime", "exampleId"] as const;

/** Each field's bit in `patchedFields`, which is stored: append only. */
const bitOf = Object.fromEntries(
  [...columns, "tags", ...payloadFields].map((field, index) => [field, 1 << index]),
);

export function mergeUpdate(draft: Draft, update: PreparedUpdate): void {
  const { run } = draft;
  const wins = (field: string): boolean => {
    const bit = bitOf[field] as number;
    if (update.kind === "patch") run.patchedFields |= bit;
    return update.kind === "patch" || (run.patchedFields & bit) === 0;
  };

  if (update.kind === "post") {
    run.project ??= update.project ?? null;
    run.isJudgeTrace = flag(run.isJudgeTrace || update.isJudgeTrace);
  }
  for (const column of columns) {
    const value = update[column];
    if (value !== undefined && wins(column)) (run as Record<typeof column, unknown>)[column] = value;
  }
  if (update.tags && wins("tags")) setTags(draft, update.tags);

  for (const field of payloadFields) {
    const text = update.texts[field];
    if (text === undefined) continue;
    if (field === "extra") {
      mergeExtra(draft, text, update.extra ?? {}, wins(field));
    } else if (wins(field)) {
      draft.texts[field] = text;
      Object.assign(run, update.derived[field]);
      if (field === "outputs") keepBetterUsage(run, update.outputUsage);
    }
  }
}

function setTags(draft: Draft, tags: string[]): void {
  const text = tags.length > 0 ? JSON.stringify(tags) : null;
  if (text === draft.run.tags) return;
  draft.run.tags = text;
  draft.tags = tagLabels(tags);
}

/** Key by key, because a patch that adds one piece of metadata must not erase the rest. */
function mergeExtra(draft: Draft, text: string, incoming: JsonObject, wins: boolean): void {
  if (text === draft.extraText) return;
  let extra = incoming;
  let merged = text;
  if (draft.extraText !== undefined) {
    const known = parseJson(draft.extraText) as JsonObject;
    const [under, over] = wins ? [known, incoming] : [incoming, known];
    extra = overlay(under, over);
    if (isJsonObject(under.metadata) && isJsonObject(over.metadata))
      extra.metadata = overlay(under.metadata, over.metadata);
    merged = stringifyJson(extra);
  }
  draft.extraText = merged;
  draft.texts.extra = merged;
  applyMetadata(draft, extra);
}

function overlay(under: JsonObject, over: JsonObject): JsonObject {
  const given = Object.entries(over).filter(([key, value]) => value !== null || !(key in under));
  return { ...under, ...Object.fromEntries(given) };
}

function applyMetadata(draft: Draft, extra: JsonObject): void {
  const metadata = isJsonObject(extra.metadata) ? extra.metadata : {};
  const parameters = isJsonObject(extra.invocation_params) ? extra.invocation_params : {};
  const label = (value: unknown): string | null => (value == null || value === "" ? null : labelText(value));
  const { run } = draft;
  run.threadId = label(metadata.thread_id ?? metadata.session_id ?? metadata.conversation_id) ?? run.threadId;
  run.userId = label(metadata.user_id ?? metadata.userId) ?? run.userId;
  run.provider = label(metadata.ls_provider);
  run.model = label(metadata.ls_model_name ?? parameters.model ?? parameters.model_name);
  keepBetterUsage(run, usageInMetadata(metadata));
  draft.metadata = metadataLabels(metadata);
}

function keepBetterUsage(run: StoredRun, usage: Usage | null | undefined): void {
  if (!usage || (run.usage !== null && (JSON.parse(run.usage) as Usage).rank > usage.rank)) return;
  run.usage = JSON.stringify(usage);
}
