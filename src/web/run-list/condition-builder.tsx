import { type ReactNode, type SubmitEvent, useState } from "react";
import { useOperation } from "../frame/api.ts";
import { Button } from "../ui/button.tsx";
import { Checkbox, Input, Select, SuggestingInput } from "../ui/input.tsx";
import { Row, Spacer } from "../ui/layout.tsx";

import { type FilterField, filterFields, presence } from "./filter-fields.ts";
import type { Selection } from "./parameters.ts";
import styles from "./run-list.module.css";

interface ConditionBuilderProps {
  selection: Selection;
  onAdd: (condition: string, inAnyStep: boolean) => void;
  /** Stand beside the submit button. */
  children?: ReactNode;
}

export function ConditionBuilder({
  selection: { project, rootsOnly },
  onAdd,
  children,
}: ConditionBuilderProps): ReactNode {
  const [choice, setChoice] = useState({ field: "status", operator: "" });
  const [inAnyStep, setInAnyStep] = useState(false);
  const facets = useOperation(
    "runs.facets",
    { project, rootsOnly: rootsOnly && !inAnyStep },
    { keepPrevious: true },
  );
  const fields = filterFields(facets.data);
  const field = fields.find(({ value }) => value === choice.field) ?? (fields[0] as FilterField);
  const operator = field.operators.find(({ value }) => value === choice.operator) ?? field.operators[0];

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    event.stopPropagation();
    const condition = field.write(
      operator.value,
      String(new FormData(event.currentTarget).get("value")).trim(),
    );
    onAdd(condition, inAnyStep);
  }

  const value = {
    name: "value",
    "aria-label": "Value",
    placeholder: "Value",
    required: true,
    disabled: presence.includes(operator),
  };
  return (
    <form className={styles.builder} onSubmit={submit}>
      <div className={styles.parts}>
        <Select
          aria-label="Field"
          options={fields}
          value={field.value}
          onChange={(next) => setChoice({ field: next, operator: "" })}
        />
        <Select
          aria-label="Test"
          options={field.operators}
          value={operator.value}
          onChange={(next) => setChoice({ ...choice, operator: next })}
        />
        {field.isNumber ? (
          <Input key={field.value} type="number" step="any" {...value} />
        ) : (
          <SuggestingInput key={field.value} suggestions={field.suggestions ?? []} {...value} />
        )}
      </div>
      <Row>
        {rootsOnly && (
          <Checkbox checked={inAnyStep} onChange={setInAnyStep}>
            In any step of the trace
          </Checkbox>
        )}
        <Spacer />
        {children}
        <Button type="submit" variant="primary">
          Add
        </Button>
      </Row>
    </form>
  );
}
