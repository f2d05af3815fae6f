/** Metadata and tags as rows that filters can look up. Runs of a trace that have the same ones share a set. */
import { createHash } from "node:crypto";
import { type JsonObject, RawJson, stringifyJson } from "../../lib/json.ts";

export interface Label {
  key: string;
  value: string;
  number: number | null;
}

export const tagKey = "";

/** LangChain writes the first for a pulled prompt. */
export const promptVersionKeys = ["lc_hub_commit_hash", "prompt_version"];

const labelLength = 200;
/** Lists of threads and groups hand out indexed copies, which come back in filters. */
const isShortened = new RegExp(`^.{${labelLength}}…[0-9a-f]{16}$`, "s");

/** The indexed copy of a value. Long ones end in a hash, so that they still match exactly. */
export function labelText(value: unknown): string {
  const text =
    typeof value === "string" ? value : typeof value === "object" ? stringifyJson(value) : String(value);
  if (text.length <= labelLength || isShortened.test(text)) return text.toWellFormed();
  return `${text.slice(0, labelLength).toWellFormed()}…${createHash("sha256").update(text).digest("hex").slice(0, 16)}`;
}

export function metadataLabels(metadata: JsonObject): Label[] {
  const labels: Label[] = [];
  for (const [key, value] of Object.entries(metadata)) {
    // Different on every model call, and filtered through the token columns instead.
    if (key === "usage_metadata") continue;
    const number = typeof value === "number" || value instanceof RawJson ? Number(value) : Number.NaN;
    labels.push({
      key: labelText(key),
      value: labelText(value),
      number: Number.isFinite(number) ? number : null,
    });
  }
  return labels;
}

export const tagLabels = (tags: string[]): Label[] =>
  tags.map((tag) => ({ key: tagKey, value: labelText(tag), number: null }));
