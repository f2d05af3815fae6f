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
