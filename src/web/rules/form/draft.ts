import type { DraftDestination } from "../../alerts/destination-fields.tsx";
import { rootRuns } from "../filter-to-rule.tsx";
import type { Rule } from "../rule.ts";

/** A rule as its form holds it. Numbers are text, so that an empty box is not 0. */
export interface RuleDraft extends Pick<Rule, "name" | "fallback"> {
  actions: Omit<Rule["actions"], "destinations"> & { destinations?: DraftDestination[] };
  source: string;
  evaluator: string;
  kind: "run" | "thread";
  filter: string;
  traceFilter: string;
  treeFilter: string;
  idleSeconds: string;
  percent: string;
  cap: string;
}

export type SetDraft = (changes: Partial<RuleDraft>) => void;

export const blankDraft: RuleDraft = {
  name: "",
  source: "",
  evaluator: "",
  kind: "run",
  filter: rootRuns,
  traceFilter: "",
  treeFilter: "",
  idleSeconds: "600",
  percent: "",
  cap: "",
  actions: {},
  fallback: null,
};

export function toDraft(rule: Rule): RuleDraft {
  return {
    name: rule.name,
    source: rule.source.id,
    evaluator: rule.evaluator?.id ?? "",
    kind: rule.kind === "thread" ? "thread" : "run",
    filter: rule.filter ?? "",
    traceFilter: rule.traceFilter ?? "",
    treeFilter: rule.treeFilter ?? "",
    idleSeconds: String(rule.idleSeconds),
    percent: String(Number((rule.samplingRate * 100).toPrecision(12))),
    cap: String(rule.weeklyCapUsd ?? ""),
    actions: rule.actions,
    fallback: rule.fallback,
  };
}
