import { isJsonObject, type JsonObject, parseJson, stringifyJson } from "../json.ts";
import { limits } from "../limits.ts";
import { bindEntries } from "./entries.ts";
import { type Comparison, type Filter, filterError, type Scalar } from "./filter.ts";
import { type Call, type Operand, parseCall } from "./syntax.ts";

/** Reads the filter language. Blank text is no filter. Fields are checked later, by what is being filtered. */
export function parseFilter(text: string | null | undefined): Filter | undefined {
  return text?.trim() ? bindEntries(toFilter(parseCall(text))) : undefined;
}

/** The filter that holds where the metadata has all of these entries. */
export function hasMetadata(entries: JsonObject, position = 0): Filter {
  const equals = (field: string, value: Scalar): Filter => comparison("eq", field, [value], position);
  if (Object.keys(entries).length > limits.filterTerms) {
    throw filterError(`more than the limit of ${limits.filterTerms} conditions`, position);
  }
  const terms = Object.entries(entries).map(([key, value]): Filter => {
    const scalar = typeof value === "object" && value !== null ? stringifyJson(value) : (value as Scalar);
    const test: Filter = { kind: "and", terms: [equals("key", key), equals("value", scalar)] };
    return { kind: "entry", collection: "metadata", test };
  });
  return { kind: "and", terms };
}

function comparison(
  operator: Comparison["operator"],
  field: string,
  values: Scalar[],
  position: number,
): Filter {
  return { kind: "comparison", operator, field, values, position };
}

const negations = new Map([
  ["neq", "eq"],
  ["notlike", "like"],
  ["nin", "in"],
]);

function toFilter(call: Operand): Filter {
  if (call.type !== "call") throw filterError('expected a condition, as in eq(name, "chat")', call.position);
  const name = call.name.toLowerCase();
  const negated = negations.get(name);
  if (negated) return { kind: "not", term: toFilter({ ...call, name: negated }) };

  switch (name) {
    case "and":
    case "or":
      if (call.operands.length === 0) throw filterError(`${name}(…) needs a condition`, call.position);
      return { kind: name, terms: call.operands.map(toFilter) };
    case "not":
      return { kind: "not", term: toFilter(onlyOperand(call)) };
    case "search":
      return { kind: "search", text: String(toScalar(onlyOperand(call))) };
    case "eq":
    case "gt":
    case "gte":
    case "lt":
    case "lte":
    case "like": {
      const { field, value, position } = fieldAndValue(call);
      return comparison(name, field, [toScalar(value)], position);
    }
    case "in": {
      const { field, value, position } = fieldAndValue(call);
      if (value.type !== "list") throw filterError('expected a list, as in ["a", "b"]', value.position);
      return comparison("eq", field, value.operands.map(toScalar), position);
    }
    case "has":
    case "exists":
      return toMembership(call);
    default:
      throw filterError(
        `unknown function ${call.name}; use and, or, not, eq, neq, gt, gte, lt, lte, in, has, exists, like or search`,
        call.position,
      );
  }
}

function toMembership(call: Call): Filter {
  const { field, value, position } = fieldAndValue(call);
  const scalar = toScalar(value);
  if (field.endsWith("_key")) return comparison("eq", field, [scalar], position);
  if (call.name.toLowerCase() === "exists") return comparison("eq", `${field}_key`, [scalar], position);
  if (field !== "metadata") return comparison("has", field, [scalar], position);
  return hasMetadata(toObject(String(scalar), value.position), position);
}

function toObject(text: string, position: number): JsonObject {
  try {
    const value = parseJson(text);
    if (isJsonObject(value)) return value;
  } catch {}
  throw filterError(`expected a JSON object, as in '{"plan": "pro"}'`, position);
}

function onlyOperand({ name, operands: [operand, surplus], position }: Call): Operand {
  if (!operand || surplus) throw filterError(`${name}(…) takes one argument`, position);
  return operand;
}

function fieldAndValue({ name, operands, position }: Call): {
  field: string;
  value: Operand;
  position: number;
} {
  const [field, value, surplus] = operands;
  if (!field || !value || surplus) throw filterError(`${name}(…) takes a field and a value`, position);
  if (field.type !== "word" && field.type !== "string")
    throw filterError("expected a field's name", field.position);
  return { field: field.type === "word" ? field.text : unquote(field.text), value, position: field.position };
}

const keywords = new Map<string, Scalar>([
  ["true", true],
  ["false", false],
  ["null", null],
  ["none", null],
]);

function toScalar(operand: Operand): Scalar {
  if (operand.type === "string") return unquote(operand.text);
  if (operand.type === "number") {
    // As text, an id too long for a double still matches digit for digit.
    return Math.abs(Number(operand.text)) > Number.MAX_SAFE_INTEGER ? operand.text : Number(operand.text);
  }
  const keyword = operand.type === "word" ? keywords.get(operand.text.toLowerCase()) : undefined;
  if (keyword === undefined) throw filterError("expected a value; put text in quotes", operand.position);
  return keyword;
}

/** Double quotes take JSON's escapes. Single quotes keep backslashes, so that they can hold JSON as it is. */
export function unquote(quoted: string): string {
  const text = quoted.slice(1, -1);
  if (quoted[0] === "'") return text.replace(/\\[\s\S]/g, (pair) => (pair === "\\'" ? "'" : pair));
  return text.replace(/\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt])/g, (sequence) => JSON.parse(`"${sequence}"`));
}
