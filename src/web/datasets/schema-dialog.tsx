import { Braces } from "lucide-react";
import { type ReactNode, useState } from "react";
import { change } from "../frame/api.ts";
import { Button } from "../ui/button.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import type { Dataset } from "./dataset.ts";
import { readObject, toJsonText } from "./example-form.ts";
import { JsonField } from "./json-field.tsx";

const fields = [
  { name: "inputsSchema", label: "Schema of the inputs", key: "question" },
  { name: "outputsSchema", label: "Schema of the reference outputs", key: "answer" },
] as const;

export function SchemaButton({ dataset }: { dataset: Dataset }): ReactNode {
  const [isOpen, setOpen] = useState(false);

  async function save(form: FormData): Promise<unknown> {
    const schemas = fields.map(({ name, label }) => [name, readObject(String(form.get(name)), label)]);
    return change("datasets.update", { dataset: dataset.id, ...Object.fromEntries(schemas) });
  }

  return (
    <>
      <Button variant="ghost" icon={Braces} onClick={() => setOpen(true)}>
        Schemas
      </Button>
      {isOpen && (
        <FormDialog
          wide
          title="JSON Schemas"
          description="Every example must pass them, now and later. Leave one empty to allow anything."
          submitLabel="Save"
          onSubmit={save}
          onClose={() => setOpen(false)}
        >
          {fields.map(({ name, label, key }) => (
            <JsonField
              key={name}
              name={name}
              label={label}
              rows={8}
              placeholder={`{"required": ["${key}"], "properties": {"${key}": {"type": "string"}}}`}
              text={toJsonText(dataset[name])}
            />
          ))}
        </FormDialog>
      )}
    </>
  );
}
