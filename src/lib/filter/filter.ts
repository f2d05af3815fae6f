import { RequestError } from "../errors.ts";

export type Scalar = string | number | boolean | null;

export interface Comparison {
  kind: "comparison";
  /** `eq` holds for any of its values; the others take one. `has` tests a list such as the tags. */
  operator: "eq" | "gt" | "gte" | "lt" | "lte" | "like" | "has";
  field: string;
  values: Scalar[];
  /** Where it stands in the filter's text, for errors. */
  position: number;
}

export type Collection = "metadata" | "feedback" | "input" | "output";

/** Some one entry of a collection passes `test`, whose fields are `key`, `value` and `score`. */
export interface Entry {
  kind: "entry";
  collection: Collection;
  test: Filter;
}

export interface Search {
  kind: "search";
  text: string;
}

export type Leaf = Comparison | Entry | Search;

/** What every way of writing a filter becomes, and what is compiled to SQL. */
export type Filter = { kind: "and" | "or"; terms: Filter[] } | { kind: "not"; term: Filter } | Leaf;

export function leavesOf(filter: Filter): Leaf[] {
  if ("terms" in filter) return filter.terms.flatMap(leavesOf);
  return filter.kind === "not" ? leavesOf(filter.term) : [filter];
}

/** The terms that must all hold. */
export function conjunctsOf(filter: Filter): Filter[] {
  return filter.kind === "and" ? filter.terms.flatMap(conjunctsOf) : [filter];
}

/** `details.position` counts from 0, so that an editor can mark the place. */
export function filterError(problem: string, position: number): RequestError {
  return new RequestError(400, `Bad filter at character ${position + 1}: ${problem}`, { position });
}

export function bothOf(...filters: (Filter | undefined)[]): Filter | undefined {
  const terms = filters.filter((filter) => filter !== undefined);
  return terms.length > 1 ? { kind: "and", terms } : terms[0];
}
