import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { CodeFields } from "../evaluators/code-fields.tsx";
import { JudgeFields } from "../evaluators/judge-fields.tsx";
import { Mapping, useVariables } from "../evaluators/mapping.tsx";
import { TrialResults } from "../evaluators/trial-results.tsx";
import { call, change, type Output } from "../frame/api.ts";
import { Button } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";
import { Checkbox, Input } from "../ui/input.tsx";
import { Fact, Facts, Row, Section } from "../ui/layout.tsx";
import { ActionBar, Workbench } from "../ui/workbench.tsx";
import { Findings, type Plan, StepFailure } from "./parts.tsx";

const pastTraces = 10;

function TestView({ test: { results, edgeCases, findings } }: { test: Output<"builder.test"> }): ReactNode {
  return (
    <>
      <Findings findings={findings} />
      <Section title="Edge cases">
        <Facts list>
          {edgeCases.map(({ name, status, scores, reason }) => (
            <Fact key={name} label={name}>
              {status === "scored"
                ? scores.map(({ score, value, comment }) => `${score ?? value}: ${comment ?? ""}`).join("; ")
                : `No score. ${reason}`}
            </Fact>
          ))}
        </Facts>
      </Section>
      {results.length > 0 && (
        <Section title="Past traces">
          <TrialResults results={results} />
        </Section>
      )}
    </>
  );
}

/** Its score is named after it, in its code and its declared key too. */
function renamed(plan: Plan, name: string): Plan {
  const keys = plan.definition.keys.map((contract) =>
    contract.key === plan.name ? { ...contract, key: name } : contract,
  );
  const code = plan.definition.kind === "code" && {
    code: plan.definition.code.replaceAll(
      `"key": ${JSON.stringify(plan.name)}`,
      () => `"key": ${JSON.stringify(name)}`,
    ),
  };
  return { ...plan, name, definition: { ...plan.definition, ...code, keys } };
}

interface BuildStepProps {
  plan: Plan;
  onCreated: (plan: Plan, evaluator: string) => void;
  onBack: () => void;
}

export function BuildStep({ plan: proposed, onCreated, onBack }: BuildStepProps): ReactNode {
  const [plan, setPlan] = useState(proposed);
  const [usesPast, setUsesPast] = useState(true);
  const { definition } = plan;
  const setDefinition = (next: Plan["definition"]): void => setPlan({ ...plan, definition: next });
  const variables = useVariables(definition as Parameters<typeof useVariables>[0]);
  const test = useMutation({
    mutationFn: (tested: Plan) =>
      call("builder.test", { plan: tested, pastTraces: usesPast ? pastTraces : 0 }),
  });
  const create = useMutation({
    mutationFn: async () => change("builder.create", await call("builder.preview", { plan })),
    onSuccess: ({ id }) => onCreated(plan, id),
  });
  const isTested = test.isSuccess && test.variables === plan;

  const aside = (
    <>
      <Section title="Test" description="It runs on edge cases made from a real trace. No score is stored.">
        <Row gap={4}>
          <Button
            variant={isTested ? "secondary" : "primary"}
            busy={test.isPending}
            onClick={() => test.mutate(plan)}
          >
            Test
          </Button>
          <Checkbox checked={usesPast} onChange={setUsesPast}>
            Also on {pastTraces} past traces
          </Checkbox>
        </Row>
      </Section>
      <StepFailure error={create.error ?? test.error} />
      {test.data && !isTested && <p className="muted">These results are from before your last edit.</p>}
      {test.data && <TestView test={test.data} />}
    </>
  );
  return (
    <>
      <Workbench aside={aside}>
        <Field label="Name" hint="Its rule, and a judge's prompt, take this name too.">
          <Input value={plan.name} onChange={({ target }) => setPlan(renamed(plan, target.value))} />
        </Field>
        {(["measures", "scoring"] as const).map((field) => (
          <Field key={field} label={field === "measures" ? "Measures" : "Scoring"}>
            <Input
              value={plan[field]}
              onChange={({ target }) => setPlan({ ...plan, [field]: target.value })}
            />
          </Field>
        ))}
        {definition.kind === "code" && <CodeFields definition={definition} onChange={setDefinition} />}
        {definition.kind === "judge" && (
          <JudgeFields definition={definition} onChange={setDefinition}>
            <Mapping
              variables={variables}
              mapping={definition.mapping}
              active={undefined}
              onFocus={() => {}}
              onChange={(mapping) => setDefinition({ ...definition, mapping })}
            />
          </JudgeFields>
        )}
      </Workbench>
      <ActionBar>
        <span className="muted">Nothing is saved until you approve.</span>
        <Button onClick={onBack}>Back</Button>
        <Button
          variant={isTested ? "primary" : "secondary"}
          busy={create.isPending}
          onClick={() => create.mutate()}
        >
          Approve and save
        </Button>
      </ActionBar>
    </>
  );
}
