import { type ReactNode, useState } from "react";
import type { Rule } from "../rules/rule.ts";
import { Field } from "../ui/field.tsx";
import { Input } from "../ui/input.tsx";
import { ActionBar, Workbench } from "../ui/workbench.tsx";
import { CodeFields } from "./code-fields.tsx";
import type { Draft } from "./evaluator.ts";
import { renamed } from "./evaluator.ts";
import { JudgeFields } from "./judge-fields.tsx";
import { isUnmapped, Mapping, useVariables } from "./mapping.tsx";
import { TryOut } from "./try-out.tsx";

interface EditorProps {
  draft: Draft;
  onChange: (draft: Draft) => void;
  /** Those that attach it. */
  rules: Rule[];
  /** Stand in the bar at the foot. */
  children: ReactNode;
}

/** An evaluator's definition, beside a real run to try it on. */
export function Editor({ draft, onChange, rules, children }: EditorProps): ReactNode {
  const { definition } = draft;
  const setDefinition = (next: Draft["definition"]): void => onChange({ ...draft, definition: next });
  const variables = useVariables(definition);
  const [focused, setFocused] = useState<string>();
  const mapping = definition.kind === "judge" ? definition.mapping : {};
  const active =
    variables.find((name) => name === focused) ?? variables.find((name) => isUnmapped(name, mapping));

  function point(path: string): void {
    if (definition.kind !== "judge" || active === undefined) return;
    setDefinition({ ...definition, mapping: { ...mapping, [active]: path } });
    setFocused(undefined);
  }

  return (
    <>
      <Workbench aside={<TryOut rules={rules} draft={draft} variable={active} onPoint={point} />}>
        {!draft.evaluator && (
          <Field label="Name">
            <Input
              autoFocus
              value={draft.name}
              onChange={({ target }) => onChange(renamed(draft, target.value))}
            />
          </Field>
        )}
        {definition.kind === "code" ? (
          <CodeFields definition={definition} onChange={setDefinition} />
        ) : (
          <JudgeFields definition={definition} onChange={setDefinition}>
            <Mapping
              variables={variables}
              mapping={mapping}
              active={active}
              onFocus={setFocused}
              onChange={(next) => setDefinition({ ...definition, mapping: next })}
            />
          </JudgeFields>
        )}
      </Workbench>
      <ActionBar>{children}</ActionBar>
    </>
  );
}
