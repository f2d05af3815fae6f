import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { call, type Input as OperationInput, type Output, useOperation } from "../frame/api.ts";
import { ModelField } from "../prompts/model-field.tsx";
import { Button } from "../ui/button.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { Field } from "../ui/field.tsx";
import { formatPercent, pluralize } from "../ui/format.ts";
import { Input } from "../ui/input.tsx";
import { Fact, Facts, Section } from "../ui/layout.tsx";
import { QueryView } from "../ui/states.tsx";
import { Table } from "../ui/table.tsx";
import type { Column } from "../ui/table-columns.ts";
import { ActionBar, Workbench } from "../ui/workbench.tsx";
import { StepFailure } from "./parts.tsx";

type Answers = OperationInput<"builder.propose">;
type Inspection = Output<"builder.inspect">;

const questions = [
  ["purpose", "What is the app for?", "It answers customers' questions about orders"],
  ["quality", "Which quality matters most?", "Answers are short, and stick to our policies"],
  ["mustNever", "What must never happen?", 'It discloses personal data, or says "guaranteed"'],
  ["prefix", "A prefix for the names of what is made", "support"],
] as const;

const columns: Column<Inspection["inputs"][number]>[] = [
  { id: "path", header: "Field", width: 170, grow: 1, cell: ({ path }) => <code title={path}>{path}</code> },
  { id: "type", header: "Type", width: 80, cell: ({ type }) => type },
  { id: "share", header: "In", width: 64, align: "end", cell: ({ share }) => formatPercent(share) },
  {
    id: "sample",
    header: "Sample",
    width: 150,
    grow: 1,
    cell: ({ sample }) => <span title={sample}>{sample}</span>,
  },
];

const names = (runs: Inspection["roots"]): string =>
  runs.map(({ name, runType, count }) => `${name} (${runType}) × ${count}`).join(", ") || "None";

function InspectionView({ inspection }: { inspection: Inspection }): ReactNode {
  const { traces, errors, roots, steps, samples } = inspection;
  return (
    <>
      <Section
        title="What the traces show"
        description={`${pluralize(traces, "recent trace")}, of which ${errors} failed.`}
      >
        <Facts list>
          <Fact label="Roots">{names(roots)}</Fact>
          <Fact label="Steps">{names(steps)}</Fact>
        </Facts>
      </Section>
      {(["inputs", "outputs"] as const).map((side) => (
        <Section key={side} title={side === "inputs" ? "Inputs" : "Outputs"}>
          {inspection[side].length > 0 ? (
            <Table
              framed
              label={`Fields of the ${side}`}
              rows={inspection[side]}
              columns={columns}
              rowKey={({ path }) => path}
            />
          ) : (
            <p className="muted">None</p>
          )}
        </Section>
      ))}
      {samples[0] && (
        <Section title="The newest trace">
          <CodeBlock code={`${samples[0].inputs}\n\n${samples[0].outputs}`} />
        </Section>
      )}
    </>
  );
}

interface AskStepProps {
  answers: Answers;
  onChange: (answers: Answers) => void;
  onProposed: (proposed: Output<"builder.propose">) => void;
}

export function AskStep({ answers, onChange, onProposed }: AskStepProps): ReactNode {
  const inspection = useOperation("builder.inspect", { project: answers.project });
  const propose = useMutation({ mutationFn: () => call("builder.propose", answers), onSuccess: onProposed });
  return (
    <>
      <Workbench
        aside={<QueryView query={inspection}>{(found) => <InspectionView inspection={found} />}</QueryView>}
      >
        <Section
          title="What traces cannot tell"
          description="Answer what you can. With a model, judges are proposed too, and one call is made to tailor a rubric."
        >
          {questions.map(([name, label, placeholder]) => (
            <Field key={name} label={label}>
              <Input
                placeholder={placeholder}
                value={answers[name] ?? ""}
                onChange={({ target }) => onChange({ ...answers, [name]: target.value })}
              />
            </Field>
          ))}
          <ModelField
            value={answers.model}
            onChange={(model) => onChange({ ...answers, model: model ?? undefined })}
          />
        </Section>
        <StepFailure error={propose.error} />
      </Workbench>
      <ActionBar>
        <Button variant="primary" busy={propose.isPending} onClick={() => propose.mutate()}>
          Propose evaluators
        </Button>
      </ActionBar>
    </>
  );
}
