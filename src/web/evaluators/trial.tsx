import { useMutation } from "@tanstack/react-query";
import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { call, useOperation } from "../frame/api.ts";
import { PromptMessages } from "../prompts/messages.tsx";
import { Button } from "../ui/button.tsx";
import { Failure } from "../ui/failure.tsx";
import { formatCost } from "../ui/format.ts";
import { Section } from "../ui/layout.tsx";
import { Notice } from "../ui/notice.tsx";
import { useSettled } from "../ui/use-settled.ts";
import type { Draft } from "./evaluator.ts";
import { TrialResults } from "./trial-results.tsx";

interface TrialProps {
  trial: Partial<Draft> & { kind?: "run" | "thread" };
  runId: string;
}

/** A judge's prompt as one run fills it, with its price. No model is called. */
export function FilledPrompt({ trial, runId }: TrialProps): ReactNode {
  const { data, error } = useOperation(
    "evaluators.preview",
    { ...useSettled(trial), runs: [runId] },
    { keepPrevious: true },
  );
  const filled = error ? undefined : data?.prompts[0];
  const unknown = data?.model ? `${data.model} is unpriced` : "Name a model to see the price";
  const price = filled && !filled.mappingError && (
    <span className="muted">
      {filled.estimatedUsd === null
        ? unknown
        : `About ${formatCost(filled.estimatedUsd)} a run, ${formatCost(filled.estimatedUsd * 1000)} for 1,000`}
    </span>
  );
  return (
    <Section title="Filled prompt" actions={price}>
      <Failure tone="warning" error={error ?? filled?.mappingError} />
      {filled && <PromptMessages messages={filled.messages} />}
    </Section>
  );
}

export function Test({ trial, runId, all }: TrialProps & { all: string[] }): ReactNode {
  const test = useMutation({
    mutationFn: (input: TrialProps["trial"] & { runs: string[] }) => call("evaluators.test", input),
  });
  const actions = (
    <>
      <Button icon={Play} busy={test.isPending} onClick={() => test.mutate({ ...trial, runs: [runId] })}>
        Test on this run
      </Button>
      {all.length > 1 && (
        <Button disabled={test.isPending} onClick={() => test.mutate({ ...trial, runs: all })}>
          Test on {all.length} runs
        </Button>
      )}
    </>
  );
  return (
    <Section title="Test" description="No score is stored." actions={actions}>
      {test.data && test.variables.definition !== trial.definition && (
        <Notice>These results are from before your last change.</Notice>
      )}
      <Failure error={test.error} />
      {test.data && <TrialResults results={test.data.results} />}
    </Section>
  );
}
