import type { ReactNode } from "react";
import { FormDialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { optionalNumber } from "../ui/form-values.ts";
import { Input } from "../ui/input.tsx";

interface CapDialogProps {
  title: string;
  /** What an empty box means. */
  hint: string;
  current: number | null;
  onSave: (weeklyCapUsd: number | null) => Promise<unknown>;
  onClose: () => void;
}

export function CapDialog({ hint, current, onSave, ...dialog }: CapDialogProps): ReactNode {
  return (
    <FormDialog
      {...dialog}
      submitLabel="Save cap"
      onSubmit={(form) => onSave(optionalNumber(form.get("cap")) ?? null)}
    >
      <Field label="Weekly cap (USD)" hint={hint}>
        <Input name="cap" type="number" min={0} step="any" defaultValue={current ?? ""} />
      </Field>
    </FormDialog>
  );
}
