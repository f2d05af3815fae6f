import type { CodeDefinition, JudgeDefinition } from "../../evaluators/definition.ts";
import type { Output } from "../frame/api.ts";

export type Evaluator = Output<"evaluators.get">;
export type Version = Evaluator["version"];
export type TrialResult = Output<"evaluators.test">["results"][number];

/** What the editor holds. `evaluator` is the stored one that it edits. */
export interface Draft {
  evaluator?: string;
  name: string;
  definition: CodeDefinition | JudgeDefinition;
}

export function kindOf({ definition }: Pick<Version, "definition">): string {
  if (definition.kind === "code") return definition.language === "python" ? "Python" : "JavaScript";
  return definition.kind === "judge" ? "Judge" : "Composite";
}

/** A score that takes its evaluator's name keeps its declared type and direction under the new one. */
export function renamed(draft: Draft, name: string): Draft {
  const [before, after] = [draft.name.trim() || "score", name.trim() || "score"];
  const keys = draft.definition.keys.map((one) => (one.key === before ? { ...one, key: after } : one));
  return { ...draft, name, definition: { ...draft.definition, keys } };
}
