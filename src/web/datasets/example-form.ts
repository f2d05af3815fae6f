/** Reads what people type into an example's fields. */
import { messageOf } from "../../lib/errors.ts";
import { isJsonObject, type JsonObject, parseJson, stringifyJson } from "../../lib/json.ts";

export const toJsonText = (value: unknown): string => (value == null ? "" : stringifyJson(value, 2));

/** Null for blank text. */
export function readObject(text: string, label: string): JsonObject | null {
  if (text.trim() === "") return null;
  try {
    const value = parseJson(text);
    if (isJsonObject(value)) return value;
  } catch (error) {
    throw new Error(`${label} is not valid JSON: ${messageOf(error)}`);
  }
  throw new Error(`${label} must be a JSON object, as in {"name": "value"}.`);
}

/** Where a plain-text answer is stored: under the name that the run's output had, if it had just one. */
export function answerField(outputs: unknown): string {
  const [only, other] = Object.entries(isJsonObject(outputs) ? outputs : {});
  return only && !other && typeof only[1] === "string" ? only[0] : "answer";
}

export function readAnswer(text: string, field: string): JsonObject | null {
  return /^\s*(\{|$)/.test(text) ? readObject(text, "The correct answer") : { [field]: text.trim() };
}

export function readSplits(text: string): string[] {
  return text
    .split(/[,，]/)
    .map((name) => name.trim())
    .filter(Boolean);
}
