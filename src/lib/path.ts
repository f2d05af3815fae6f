/** Paths into JSON, such as `messages[-1].content`, `items[*].id` or `["a.b"]`. */
import { invalid } from "./errors.ts";
import { isJsonObject } from "./json.ts";
import { clip } from "./text.ts";

const everyItem = Symbol("every item");

export type Step = string | typeof everyItem;

export class MissingPath extends Error {}

const step = /\[(\*|-?\d+|"(?:[^"\\]|\\["\\])*"|'[^']*')\]|(?:^|\.)([^.[\]]+)/y;

export function parsePath(path: string): Step[] {
  const steps: Step[] = [];
  for (let at = 0; at < path.length; at = step.lastIndex) {
    step.lastIndex = at;
    const [, bracketed, name] = step.exec(path) ?? [];
    if (name !== undefined) steps.push(name);
    else if (bracketed === undefined)
      throw invalid(
        `The path "${clip(path, 100)}" cannot be read from character ${at + 1}. Write one like outputs.messages[-1].content`,
      );
    else if (bracketed === "*") steps.push(everyItem);
    else if (bracketed.startsWith('"')) steps.push(bracketed.slice(1, -1).replace(/\\(.)/g, "$1"));
    else steps.push(bracketed.replace(/^'|'$/g, ""));
  }
  return steps;
}

/** The path of a field or item of what `parent` names. */
export function extendPath(parent: string, key: string | number): string {
  if (typeof key === "number") return `${parent}[${key}]`;
  return /^[^.[\]]+$/.test(key)
    ? `${parent}${parent && "."}${key}`
    : `${parent}["${key.replace(/["\\]/g, "\\$&")}"]`;
}

/** Throws a `MissingPath` that says what is there instead. `where` names `value` in that message. */
export function readPath(value: unknown, [first, ...rest]: Step[], where: string): unknown {
  if (first === undefined) return value;
  if (first === everyItem) {
    if (Array.isArray(value))
      return value.map((item, index) => readPath(item, rest, extendPath(where, index)));
    throw new MissingPath(`${where} is not a list: ${describe(value)}`);
  }
  if (Array.isArray(value) && /^-?\d+$/.test(first)) {
    const item = value.at(Number(first));
    if (item !== undefined) return readPath(item, rest, extendPath(where, Number(first)));
  } else if (isJsonObject(value) && Object.hasOwn(value, first)) {
    return readPath(value[first], rest, extendPath(where, first));
  }
  throw new MissingPath(`${where} has no "${first}": ${describe(value)}`);
}

function describe(value: unknown): string {
  if (Array.isArray(value)) return `it is a list of ${value.length}`;
  if (!isJsonObject(value))
    return value == null ? "it is empty" : `it is ${typeof value === "string" ? "text" : "a single value"}`;
  const keys = Object.keys(value);
  return keys.length === 0 ? "it is empty" : `its keys are ${clip(keys.join(", "), 300)}`;
}
