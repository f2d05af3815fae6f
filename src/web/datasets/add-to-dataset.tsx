import { useNavigate } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { change, type Input as OperationInput, useOperation } from "../frame/api.ts";
import type { WholeRun } from "../traces/run.ts";
import { Button } from "../ui/button.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { pluralize } from "../ui/format.ts";
import { Checkbox, Input, Select, Textarea } from "../ui/input.tsx";
import { Row } from "../ui/layout.tsx";
import { toast } from "../ui/toast.tsx";
import { useStoredState } from "../ui/use-stored-state.ts";
import { answerField, readAnswer, readObject, readSplits, toJsonText } from "./example-form.ts";
import { isEditable, JsonField } from "./json-field.tsx";
import { SplitsField } from "./splits-field.tsx";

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
    <AddDialog wide title="Add to a dataset" examples={examples} onClose={onClose}>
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
      examples={() => runIds.map((sourceRunId) => ({ sourceRunId, copyOutputs }))}
      onClose={onClose}
    >
      <Checkbox checked={copyOutputs} onChange={setCopyOutputs}>
        Their outputs are correct: use them as references
      </Checkbox>
    </AddDialog>
  );
}

type NewExample = OperationInput<"examples.add">["examples"][number];

interface AddDialogProps {
  title: string;
  wide?: boolean;
  examples: (form: FormData) => NewExample[];
  onClose: () => void;
  children: ReactNode;
}

const newDataset = "new";

function AddDialog({ examples, children, ...dialog }: AddDialogProps): ReactNode {
  const navigate = useNavigate();
  const datasets = useOperation("datasets.list", {}).data?.datasets ?? [];
  const [lastChoice, choose] = useStoredState("dataset.last", "");
  const chosen =
    lastChoice === newDataset ? undefined : (datasets.find(({ id }) => id === lastChoice) ?? datasets[0]);
  const withSplits = useOperation(
    "datasets.get",
    { dataset: chosen?.id ?? "" },
    { enabled: chosen !== undefined },
  ).data;

  async function save(form: FormData): Promise<void> {
    const splits = readSplits(String(form.get("splits")));
    // Read first, so that a typing mistake leaves no empty dataset behind.
    const added = examples(form).map((example) => ({ ...example, splits }));
    const { id, name } =
      chosen ?? (await change("datasets.create", { name: String(form.get("name")).trim() }));
    choose(id);
    const { ids } = await change("examples.add", { dataset: id, examples: added });
    const search = { example: ids.length === 1 ? ids[0] : undefined };
    toast(`Added ${pluralize(ids.length, "example")} to ${name}`, {
      action: {
        label: "Open",
        onClick: () => navigate({ to: "/datasets/$datasetId", params: { datasetId: id }, search }),
      },
    });
  }

  const options = [
    ...datasets.map(({ id, name }) => ({ value: id, label: name })),
    { value: newDataset, label: "New dataset…" },
  ];
  return (
    <FormDialog {...dialog} submitLabel="Add" onSubmit={save}>
      <Field label="Dataset">
        <Select options={options} value={chosen?.id ?? newDataset} onChange={choose} />
      </Field>
      {!chosen && (
        <Field label="Name of the new dataset">
          <Input name="name" required />
        </Field>
      )}
      {children}
      <SplitsField dataset={withSplits} />
    </FormDialog>
  );
}
