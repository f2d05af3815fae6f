import type { ComponentProps, ReactNode } from "react";
import { Field } from "../ui/field.tsx";
import { formatCount } from "../ui/format.ts";
import { Textarea } from "../ui/input.tsx";
import { Notice } from "../ui/notice.tsx";

/** A text box lays out all of its text at once, and megabytes of it freeze the page. */
export const isEditable = (text: string): boolean => text.length <= 200_000;

type JsonFieldProps = ComponentProps<"textarea"> & { label: string; text: string };

export function JsonField({ label, text, ...rest }: JsonFieldProps): ReactNode {
  if (isEditable(text))
    return (
      <Field label={label}>
        <Textarea code defaultValue={text} {...rest} />
      </Field>
    );
  return (
    <Notice>
      {label} has {formatCount(text.length)} characters, too many to edit here. It is kept as it is.
      <input type="hidden" name={rest.name} value={text} />
    </Notice>
  );
}
