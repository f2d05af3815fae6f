import type { ReactNode } from "react";
import { Field } from "../ui/field.tsx";
import { SuggestingInput } from "../ui/input.tsx";
import type { Dataset } from "./dataset.ts";

export function SplitsField({
  dataset,
  defaultValue,
}: {
  dataset: Dataset | undefined;
  defaultValue?: string;
}): ReactNode {
  return (
    <Field label="Splits" hint="Separate several with commas.">
      <SuggestingInput
        name="splits"
        placeholder="base"
        defaultValue={defaultValue}
        suggestions={dataset?.splits.map(({ name }) => name) ?? []}
      />
    </Field>
  );
}
