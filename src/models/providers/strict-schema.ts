import { isJsonObject, type JsonObject } from "../../lib/json.ts";

const supportedKeywords = new Set([
  ...["type", "title", "description", "enum", "const", "anyOf", "$defs", "$schema"],
  ...["properties", "required", "additionalProperties", "items", "minItems", "maxItems"],
  ...["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
]);
const deepestNesting = 10;
/** Short enough to be within OpenAI's limits on properties and text, without counting each. */
const longestSchema = 15_000;
const mostEnumValues = 1000;

/**
 * Whether OpenAI's strict mode accepts the schema. It refuses the whole call otherwise, while without it the
 * schema is still a strong hint, so any doubt answers no.
 */
export function qualifiesForStrictMode(root: JsonObject): boolean {
  let enumValues = 0;
  const qualifies = (schema: unknown, depth: number): boolean => {
    if (!isJsonObject(schema) || depth > deepestNesting) return false;
    const keywords = Object.keys(schema);
    if (typeof schema.$ref === "string")
      return keywords.length === 1 && /^#(?:$|\/\$defs\/)/.test(schema.$ref);
    if (!keywords.every((keyword) => supportedKeywords.has(keyword))) return false;
    const types = listOf(schema.type);
    if (types.length === 0 && !schema.anyOf) return false;
    if (types.includes("object") && !isClosedObject(schema)) return false;
    if (types.includes("array") && !isJsonObject(schema.items)) return false;
    enumValues += listOf(schema.enum).length;
    const children = [schema.properties, schema.$defs].flatMap((named) => Object.values(named ?? {}));
    return [...children, ...listOf(schema.items), ...listOf(schema.anyOf)].every((child) =>
      qualifies(child, depth + 1),
    );
  };
  const isSmallObject = root.type === "object" && !root.anyOf && JSON.stringify(root).length <= longestSchema;
  return isSmallObject && qualifies(root, 1) && enumValues <= mostEnumValues;
}

function isClosedObject({ properties, required, additionalProperties }: JsonObject): boolean {
  if (additionalProperties !== false || !isJsonObject(properties) || !Array.isArray(required)) return false;
  const names = Object.keys(properties);
  return names.length === required.length && names.every((name) => required.includes(name));
}

function listOf(value: unknown): unknown[] {
  return value === undefined ? [] : [value].flat();
}
