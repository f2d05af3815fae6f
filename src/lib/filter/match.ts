/** Decides a filter in memory, for values that SQL cannot see. */
import { stringifyJson } from "../json.ts";
import type { Comparison, Filter, Leaf } from "./filter.ts";

export function matchesFilter(filter: Filter, matchesLeaf: (leaf: Leaf) => boolean): boolean {
  if ("terms" in filter) {
    const matches = (term: Filter): boolean => matchesFilter(term, matchesLeaf);
    return filter.kind === "and" ? filter.terms.every(matches) : filter.terms.some(matches);
  }
  return filter.kind === "not" ? !matchesFilter(filter.term, matchesLeaf) : matchesLeaf(filter);
}

/** As in SQL, equality is by text, so 5 matches "5", and only numbers are ordered against a number. */
export function compareValue(value: unknown, { operator, values }: Comparison): boolean {
  if (value === undefined) return false;
  const text = typeof value === "string" ? value : stringifyJson(value);
  const [wanted] = values;
  if (operator === "eq") return values.some((option) => String(option) === text);
  if (operator === "has")
    return Array.isArray(value) && value.some((item) => String(item) === String(wanted));
  if (operator === "like") return isLike(text.toLowerCase(), String(wanted).toLowerCase());
  if (typeof wanted === "number" && typeof value !== "number") return false;
  const [left, right] = typeof wanted === "number" ? [value as number, wanted] : [text, String(wanted)];
  return { gt: left > right, gte: left >= right, lt: left < right, lte: left <= right }[operator];
}

/** Finds the pieces between `%`s in turn. One expression with a `.*` for each could take exponential time. */
function isLike(text: string, pattern: string): boolean {
  const pieces = [""];
  for (const [symbol] of pattern.matchAll(/\\[%_\\]|./gs)) {
    if (symbol === "%") pieces.push("");
    else
      pieces[pieces.length - 1] +=
        symbol === "_" ? "." : (symbol.at(-1) as string).replace(/[.*+?^${}()|[\]\\]/, "\\$&");
  }
  let position = 0;
  return pieces.every((piece, index) => {
    const expression = new RegExp(
      `${index === 0 ? "^" : ""}${piece}${index === pieces.length - 1 ? "$" : ""}`,
      "gs",
    );
    expression.lastIndex = position;
    const found = expression.test(text);
    position = expression.lastIndex;
    return found;
  });
}
