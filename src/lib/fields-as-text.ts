import { asObject, stringifyJson } from "./json.ts";

/** Inputs or outputs for a reader. Text stays text, without JSON's escapes, and a lone field needs no name. */
export function fieldsAsText(payload: unknown): string {
  const fields = Object.entries(asObject(payload));
  return fields
    .map(([name, value]) => {
      const text = typeof value === "string" ? value : stringifyJson(value, 2);
      return fields.length === 1 ? text : `${name}: ${text}`;
    })
    .join("\n");
}
