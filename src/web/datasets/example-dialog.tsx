import type { ReactNode } from "react";
import { change } from "../frame/api.ts";
import { FormDialog } from "../ui/dialog.tsx";
import type { Dataset, Example } from "./dataset.ts";
import { readObject, readSplits, toJsonText } from "./example-form.ts";
import { JsonField } from "./json-field.tsx";
import { SplitsField } from "./splits-field.tsx";

/** Edits an example, or without one, writes a new one. */
export function ExampleDialog({
  dataset,
  example,
  onClose,
}: {
  dataset: Dataset;
  example?: Example;
  onClose: () => void;
}): ReactNode {
  const splits = example?.splits.join(", ");

  async function save(form: FormData): Promise<unknown> {
    const text = (name: string): string => String(form.get(name));
    const content = {
      inputs: readObject(text("inputs"), "Input") ?? {},
      outputs: readObject(text("outputs"), "Reference output"),
      metadata: readObject(text("metadata"), "Metadata") ?? {},
      // Untouched, a split with a comma in its name stays whole.
      splits: text("splits") === splits ? example?.splits : readSplits(text("splits")),
    };
    return example
      ? change("examples.update", { dataset: dataset.id, examples: [{ id: example.id, ...content }] })
      : change("examples.add", { dataset: dataset.id, examples: [content] });
  }

  return (
    <FormDialog
      wide
      title={example ? "Edit example" : "New example"}
      description="Saving makes a new version of the dataset."
      submitLabel="Save"
      onSubmit={save}
      onClose={onClose}
    >
      <JsonField
        label="Input"
        name="inputs"
        rows={7}
        required
        placeholder='{"question": "…"}'
        text={toJsonText(example?.inputs)}
      />
      <JsonField
        label="Reference output"
        name="outputs"
        rows={6}
        placeholder='{"answer": "…"}'
        text={toJsonText(example?.outputs)}
      />
      <JsonField label="Metadata" name="metadata" rows={3} text={toJsonText(example?.metadata)} />
      <SplitsField dataset={dataset} defaultValue={splits} />
    </FormDialog>
  );
}
