import type { ReactNode } from "react";
import type { JudgeDefinition } from "../../evaluators/definition.ts";
import { variablesOf } from "../../prompts/parse-template.ts";
import type { PromptTemplate } from "../../prompts/template.ts";
import { useOperation } from "../frame/api.ts";
import { SuggestingInput } from "../ui/input.tsx";
import { Section } from "../ui/layout.tsx";
import type { Draft } from "./evaluator.ts";
import styles from "./evaluators.module.css";

type Paths = JudgeDefinition["mapping"];

const threadPaths = ["all_messages", "human_ai_pairs", "first_human_last_ai"];
const roots = ["inputs", "outputs", "reference", "metadata", "error", "attachments", ...threadPaths];

/** A variable that is named like a part of a run needs no mapping. */
export const isUnmapped = (variable: string, mapping: Paths): boolean =>
  !Object.hasOwn(mapping, variable) && !roots.includes(variable);

/** What the judge's prompt asks for. */
export function useVariables(definition: Draft["definition"]): string[] {
  const prompt = definition.kind === "judge" ? definition.prompt : undefined;
  const stored = prompt && "name" in prompt ? prompt : undefined;
  const commit = useOperation(
    "prompts.pull",
    { prompt: stored?.name ?? "", version: stored?.version },
    { enabled: Boolean(stored?.name) },
  );
  const inline = (template: PromptTemplate): string[] => {
    try {
      return variablesOf(template);
    } catch {
      // It is half typed, and the preview says what is wrong.
      return definition.kind === "judge" ? Object.keys(definition.mapping) : [];
    }
  };
  const variables = prompt && "messages" in prompt ? inline(prompt) : (commit.data?.variables ?? []);
  return variables.filter((name) => name !== "few_shot_examples");
}

interface MappingProps {
  variables: string[];
  mapping: Paths;
  /** The one that a click on the run's field fills. */
  active: string | undefined;
  onFocus: (variable: string) => void;
  onChange: (mapping: Paths) => void;
}

export function Mapping({ variables, mapping, active, onFocus, onChange }: MappingProps): ReactNode {
  const paths = new Map(Object.entries(mapping));
  return (
    <Section title="Variables" description="Choose one, then click a field of the run. Or type a path.">
      {variables.map((variable) => (
        <div key={variable} className={styles.variable} data-active={variable === active || undefined}>
          <code className="truncate">{variable}</code>
          <SuggestingInput
            aria-label={`Path of ${variable}`}
            suggestions={roots}
            placeholder={roots.includes(variable) ? variable : "Not mapped"}
            value={paths.get(variable) ?? ""}
            onFocus={() => onFocus(variable)}
            onChange={({ target }) =>
              onChange(Object.fromEntries([...paths.set(variable, target.value)].filter(([, path]) => path)))
            }
          />
        </div>
      ))}
    </Section>
  );
}
