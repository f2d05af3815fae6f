import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { formOfKey, type Question, questionTypes } from "../../review/rubric.ts";
import { change, useOperation } from "../frame/api.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { commaSeparated, optionalNumber } from "../ui/form-values.ts";
import { Checkbox, Input, Select, SuggestingInput, Textarea } from "../ui/input.tsx";
import { Card, Row, Spacer, Stack } from "../ui/layout.tsx";
import { FieldRow } from "../ui/workbench.tsx";
import type { Queue } from "./queue.ts";

const typeNames = {
  boolean: "Yes or no",
  rating: "A rating",
  choice: "One of several",
  number: "A number",
  text: "Text",
};

type Draft = Question & { id: number };

const blank: Question = {
  key: "",
  type: "boolean",
  description: null,
  required: true,
  min: null,
  max: null,
  choices: [],
  meanings: {},
};

function QuestionFields({
  question,
  onChange,
  onRemove,
}: {
  question: Draft;
  onChange: (changes: Partial<Question>) => void;
  onRemove: () => void;
}): ReactNode {
  const { key, type, description, required, choices } = question;
  const keys = useOperation("scoreKeys.list", {}).data?.keys ?? [];
  function rename(next: string): void {
    const declared = keys.find((one) => one.key === next);
    onChange({ key: next, ...(declared && formOfKey(declared)) });
  }
  return (
    <Card>
      <Stack gap={3}>
        <FieldRow>
          <Field label="Score key">
            <SuggestingInput
              required
              suggestions={keys.map((one) => one.key)}
              value={key}
              onChange={({ target }) => rename(target.value)}
            />
          </Field>
          <Field label="Answer">
            <Select
              options={questionTypes.map((value) => ({ value, label: typeNames[value] }))}
              value={type}
              onChange={(next) => onChange({ type: next })}
            />
          </Field>
          {(type === "rating" || type === "number") &&
            (["min", "max"] as const).map((end) => (
              <Field key={`${key} ${end}`} label={end === "min" ? "From" : "To"}>
                <Input
                  type="number"
                  step="any"
                  placeholder={type === "rating" ? { min: "1", max: "5" }[end] : undefined}
                  defaultValue={question[end] ?? ""}
                  onChange={({ target }) => onChange({ [end]: optionalNumber(target.value) ?? null })}
                />
              </Field>
            ))}
          {type === "choice" && (
            <Field key={key} label="Choices, with commas between">
              <Input
                required
                defaultValue={choices.join(", ")}
                onChange={({ target }) => onChange({ choices: commaSeparated(target.value) })}
              />
            </Field>
          )}
        </FieldRow>
        <Field label="Question">
          <Input
            value={description ?? ""}
            onChange={({ target }) => onChange({ description: target.value || null })}
          />
        </Field>
        <Row>
          <Checkbox checked={required} onChange={(checked) => onChange({ required: checked })}>
            Required
          </Checkbox>
          <Spacer />
          <IconButton icon={X} label="Remove this question" onClick={onRemove} />
        </Row>
      </Stack>
    </Card>
  );
}

/** With `queue`, it edits that one. */
export function QueueDialog({
  queue,
  onSaved,
  onClose,
}: {
  queue?: Queue;
  onSaved?: (queue: Queue) => unknown;
  onClose: () => void;
}): ReactNode {
  const [questions, setQuestions] = useState<Draft[]>(
    (queue?.rubric ?? [blank]).map((question, id) => ({ ...question, id })),
  );
  const [dataset, setDataset] = useState(queue?.datasetId ?? "");
  const datasets = useOperation("datasets.list", {}).data?.datasets ?? [];

  async function save(form: FormData): Promise<void> {
    const settings = {
      name: String(form.get("name")).trim(),
      instructions: String(form.get("instructions")).trim() || null,
      reviewersPerItem: Number(form.get("reviewers")),
      dataset: dataset === (queue?.datasetId ?? "") ? undefined : dataset || null,
      rubric: questions.map(({ id: _, ...question }) => ({ ...question, key: question.key.trim() })),
    };
    const saved = await (queue
      ? change("queues.update", { ...settings, queue: queue.id })
      : change("queues.create", settings));
    onSaved?.(saved);
  }

  return (
    <FormDialog
      wide
      title={queue ? "Edit queue" : "New review queue"}
      description="A judge is measured against the labels that share its score key."
      submitLabel={queue ? "Save" : "Create"}
      onSubmit={save}
      onClose={onClose}
    >
      <FieldRow>
        <Field label="Name">
          <Input name="name" required defaultValue={queue?.name} />
        </Field>
        <Field label="Reviewers for each item">
          <Input
            name="reviewers"
            type="number"
            min={1}
            max={20}
            required
            defaultValue={queue?.reviewersPerItem ?? 1}
          />
        </Field>
        <Field label="Dataset for corrected outputs">
          <Select
            options={[
              { value: "", label: "None" },
              ...datasets.map(({ id, name }) => ({ value: id, label: name })),
            ]}
            value={dataset}
            onChange={setDataset}
          />
        </Field>
      </FieldRow>
      <Field label="Instructions">
        <Textarea name="instructions" rows={2} defaultValue={queue?.instructions ?? ""} />
      </Field>
      {questions.map((question, index) => (
        <QuestionFields
          key={question.id}
          question={question}
          onChange={(changes) => setQuestions(questions.with(index, { ...question, ...changes }))}
          onRemove={() => setQuestions(questions.toSpliced(index, 1))}
        />
      ))}
      <Row>
        <Button
          icon={Plus}
          onClick={() => setQuestions([...questions, { ...blank, id: (questions.at(-1)?.id ?? 0) + 1 }])}
        >
          Add a question
        </Button>
      </Row>
    </FormDialog>
  );
}
