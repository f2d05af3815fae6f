import { type ReactNode, useState } from "react";
import { call, change, type Input as OperationInput } from "../frame/api.ts";
import type { WholeRun } from "../traces/run.ts";
import { Button } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";
import { pluralize } from "../ui/format.ts";
import { Textarea } from "../ui/input.tsx";
import { Row } from "../ui/layout.tsx";
import { type Add, AddDialog, CopyOutputs } from "./add-dialog.tsx";
import { answerField, readAnswer, readObject, toJsonText } from "./example-form.ts";
import { isEditable, JsonField } from "./json-field.tsx";

/** One run, to be corrected on the way. Its output becomes the reference only if the user copies it in. */
export function AddToDataset({ run, onClose }: { run: WholeRun; onClose: () => void }): ReactNode {
  const [original] = useState(() => toJsonText(run.inputs ?? {}));
  const [output] = useState(() => toJsonText(run.outputs));
  const [answer, setAnswer] = useState("");
  const field = answerField(run.outputs);

  function examples(form: FormData): NewExample[] {
    const text = String(form.get("inputs"));
    // Unless edited, the inputs are copied on the server.
    const inputs = text === original && run.inputs ? undefined : (readObject(text, "Input") ?? {});
    return [{ sourceRunId: run.id, inputs, outputs: readAnswer(answer, field) }];
  }

  return (
    <AddDialog wide title="Add to a dataset" add={adding(examples)} onClose={onClose}>
      <JsonField label="Input" name="inputs" rows={6} text={original} />
      <Field
        label="Correct answer"
        hint={`Text, which is saved as “${field}”, or a JSON object. Left empty, the example has no reference output.`}
      >
        <Textarea
          rows={4}
          placeholder="What the app should have said"
          value={answer}
          onChange={(event) => setAnswer(event.target.value)}
        />
      </Field>
      {output !== "" && isEditable(output) && answer === "" && (
        <Row>
          <Button size="small" onClick={() => setAnswer(output)}>
            Start from the run's output
          </Button>
        </Row>
      )}
    </AddDialog>
  );
}

export function AddManyToDataset({ runIds, onClose }: { runIds: string[]; onClose: () => void }): ReactNode {
  const [copyOutputs, setCopyOutputs] = useState(false);
  return (
    <AddDialog
      title={`Add ${pluralize(runIds.length, "run")} to a dataset`}
      add={adding(() => runIds.map((sourceRunId) => ({ sourceRunId, copyOutputs })))}
      onClose={onClose}
    >
      <CopyOutputs checked={copyOutputs} onChange={setCopyOutputs} />
    </AddDialog>
  );
}

type NewExample = OperationInput<"examples.add">["examples"][number];

const adding =
  (read: (form: FormData) => NewExample[]): Add =>
  async ({ name, append, splits }, form) => {
    // Read first, so that a typing mistake leaves no empty dataset behind.
    const examples = read(form).map((example) => ({ ...example, splits }));
    const { id } = await (append
      ? call("datasets.get", { dataset: name })
      : change("datasets.create", { name }));
    const { ids } = await change("examples.add", { dataset: id, examples });
    return { id, examples: ids.length, example: ids.length === 1 ? ids[0] : undefined };
  };
