import { distinct } from "../../lib/collections.ts";
import { asObject, type JsonObject, stringifyJson } from "../../lib/json.ts";

/** A reply's JSON Schema as a list of fields to edit. What the builder has no box for is kept. */

export interface ReplyField {
  id: number;
  name: string;
  rules: JsonObject;
  isRequired: boolean;
}

export const scoreTypes = [
  { value: "boolean", label: "Pass or fail" },
  { value: "categorical", label: "One of some labels" },
  { value: "continuous", label: "Number" },
  { value: "freeform", label: "Text" },
] as const;

export const blankRules = {
  boolean: { type: "boolean" },
  categorical: { type: "string", enum: [] },
  continuous: { type: "number", minimum: 0, maximum: 1 },
  freeform: { type: "string" },
  other: {},
};

export function typeOf({ type, enum: labels }: JsonObject): keyof typeof blankRules {
  if (type === "boolean") return "boolean";
  if (type === "string") return labels ? "categorical" : "freeform";
  return (type === "number" || type === "integer") && !labels ? "continuous" : "other";
}

export function readFields(schema: JsonObject | null | undefined): ReplyField[] {
  return Object.entries(asObject(schema?.properties)).map(([name, rules], id) => ({
    id,
    name,
    rules: asObject(rules),
    isRequired: !Array.isArray(schema?.required) || schema.required.includes(name),
  }));
}

/** Equal for schemas that differ only in their wording. */
export const shapeOf = (schema: JsonObject | null | undefined): string =>
  stringifyJson(readFields(schema).map(({ name, rules }) => [name, { ...rules, description: undefined }]));

export function writeSchema(before: JsonObject | null | undefined, fields: ReplyField[]): JsonObject | null {
  const named = fields.map((field) => ({ ...field, name: field.name.trim() })).filter(({ name }) => name);
  if (named.length === 0) return null;
  return {
    ...before,
    type: "object",
    properties: Object.fromEntries(named.map(({ name, rules }) => [name, rules])),
    required: distinct(named.filter(({ isRequired }) => isRequired).map(({ name }) => name)),
  };
}
