/** The filter in the URL is the filter language. Here it is cut into the conditions that the page shows as chips. */
import { distinct } from "../../lib/collections.ts";
import { type Call, type Operand, parseCall } from "../../lib/filter/syntax.ts";
import { equals, metadataEquals } from "../../lib/filter/write.ts";

export const hasTag = (tag: string): string => `has(tags, ${JSON.stringify(tag)})`;
export const hasMetadata = (key: string, value: unknown): string => metadataEquals(key, String(value));
export const failed = equals("status", "error");

export function hasScore(key: string, operator: string, value: number | string): string {
  const field = typeof value === "number" ? "feedback_score" : "feedback_value";
  return `and(${equals("feedback_key", key)}, ${operator}(${field}, ${JSON.stringify(value)}))`;
}

/** Text that does not parse is still shown and sent, so that the server can say what is wrong with it. */
function parse(text: string): Call | undefined {
  try {
    return parseCall(text);
  } catch {
    return undefined;
  }
}

const textOf = (operand: Operand | undefined): string => (operand && "text" in operand ? operand.text : "");

/** A key beside its value, as in `and(eq(metadata_key, …), eq(metadata_value, …))`. Apart they mean something else. */
function isEntry({ name, operands }: Call): boolean {
  return (
    name === "and" &&
    operands.some((operand) => operand.type === "call" && /_(value|score)$/.test(textOf(operand.operands[0])))
  );
}

export function splitConditions(filter = ""): string[] {
  const call = parse(filter);
  if (call?.name !== "and" || isEntry(call)) return filter.trim() ? [filter.trim()] : [];
  return call.operands.flatMap(({ position }, index) => {
    const end = call.operands[index + 1]?.position ?? filter.lastIndexOf(")");
    return splitConditions(filter.slice(position, end).trimEnd().replace(/,$/, ""));
  });
}

const signs: Record<string, string> = {
  eq: "is",
  neq: "is not",
  gt: ">",
  gte: "≥",
  lt: "<",
  lte: "≤",
  has: "include",
  like: "is like",
};
const fieldNames: Record<string, string> = {
  run_type: "type",
  total_tokens: "tokens",
  total_cost: "cost",
  user_id: "user",
  thread_id: "thread",
  prompt_version: "prompt version",
};

function unquoted(operand: Operand | undefined): string {
  const text = textOf(operand);
  return operand?.type === "string" ? text.slice(1, -1).replace(/\\(["'\\])/g, "$1") : text;
}

function inWords(operand: Operand | undefined): string | undefined {
  if (operand?.type !== "call") return undefined;
  const {
    name,
    operands: [first, second, third],
  } = operand;
  if (name === "not") return inWords(first) && `not: ${inWords(first)}`;
  if (name === "and" && !third && first?.type === "call" && second?.type === "call") {
    const isPair =
      first.name === "eq" && /^(metadata|feedback)_key$/.test(textOf(first.operands[0])) && isEntry(operand);
    return isPair && signs[second.name]
      ? `${unquoted(first.operands[1])} ${signs[second.name]} ${unquoted(second.operands[1])}`
      : undefined;
  }
  const field = textOf(first);
  if (name === "eq" && field.endsWith("_key")) return `has ${unquoted(second)}`;
  return signs[name] && `${fieldNames[field] ?? field} ${signs[name]} ${unquoted(second)}`;
}

function joinConditions(conditions: string[]): string | undefined {
  return conditions.length > 1 ? `and(${conditions.join(", ")})` : conditions[0];
}

export function withCondition(filter: string | undefined, condition: string | undefined): string | undefined {
  return joinConditions(distinct([...splitConditions(filter), condition]));
}

export type Filters = { filter?: string; treeFilter?: string };

/** Each condition, with the change that removes it. */
export function chipsOf(filters: Filters): { key: string; label: string; without: Filters }[] {
  return (["filter", "treeFilter"] as const).flatMap((name) => {
    const conditions = distinct(splitConditions(filters[name]));
    return conditions.map((condition) => ({
      key: name + condition,
      label: (name === "treeFilter" ? "a step's " : "") + (inWords(parse(condition)) ?? condition),
      without: { [name]: joinConditions(conditions.filter((other) => other !== condition)) },
    }));
  });
}
