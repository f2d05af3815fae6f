import { useMutation } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight, FlaskConical, Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call, useOperation } from "../frame/api.ts";
import { PromptMessages } from "../prompts/messages.tsx";
import { type Source, sourceOptions, useSources } from "../rules/sources.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { Failure } from "../ui/failure.tsx";
import { formatCost, pluralize } from "../ui/format.ts";
import { Select } from "../ui/input.tsx";
import { Section } from "../ui/layout.tsx";
import { Notice } from "../ui/notice.tsx";
import { EmptyState, LoadingState, QueryView } from "../ui/states.tsx";
import { useSettled } from "../ui/use-settled.ts";
import type { Draft } from "./evaluator.ts";
import { RunFields } from "./run-fields.tsx";
import { TrialResults } from "./trial-results.tsx";

const sampleSize = 20;

interface TryOutProps {
  draft: Draft;
  /** The variable that `onPoint` maps. */
  variable: string | undefined;
  onPoint: (path: string) => void;
}

/** Real runs to point at, to fill the prompt from, and to test on. */
export function TryOut({
  draft,
  variable,
  onPoint,
  firstSource,
}: TryOutProps & { firstSource?: string }): ReactNode {
  const sources = useSources();
  const [chosen, setChosen] = useState(firstSource);
  const source = sources?.find(({ id }) => id === chosen) ?? sources?.[0];
  if (!sources) return <LoadingState />;
  if (!source)
    return (
      <EmptyState icon={FlaskConical} title="No runs to try it on">
        Send a trace, and it appears here to map and test with.
      </EmptyState>
    );
  return (
    <Sample key={source.id} source={source} {...{ draft, variable, onPoint }}>
      <Select
        aria-label="Runs from"
        options={sourceOptions(sources)}
        value={source.id}
        onChange={setChosen}
      />
    </Sample>
  );
}

function Sample({
  source,
  draft,
  variable,
  onPoint,
  children,
}: TryOutProps & { source: Source; children: ReactNode }): ReactNode {
  const sample = useOperation("evaluators.sample", { [source.type]: source.id, limit: sampleSize });
  const ids = sample.data?.runIds ?? [];
  const [index, setIndex] = useState(0);
  const id = ids[index];
  const run = useOperation("runs.get", { id: id ?? "" }, { enabled: id !== undefined, keepPrevious: true });
  const named = { ...draft, name: draft.name.trim() || undefined };
  const test = useMutation({ mutationFn: (runs: string[]) => call("evaluators.test", { ...named, runs }) });

  const picker = (
    <>
      {children}
      <IconButton
        icon={ChevronLeft}
        label="Newer run"
        disabled={index === 0}
        onClick={() => setIndex(index - 1)}
      />
      <span className="muted numeric">
        {id ? index + 1 : 0} of {ids.length}
      </span>
      <IconButton
        icon={ChevronRight}
        label="Older run"
        disabled={index >= ids.length - 1}
        onClick={() => setIndex(index + 1)}
      />
    </>
  );
  const tests = id && (
    <>
      <Button icon={Play} busy={test.isPending} onClick={() => test.mutate([id])}>
        Test on this run
      </Button>
      <Button disabled={test.isPending} onClick={() => test.mutate(ids)}>
        Test on {pluralize(ids.length, "run")}
      </Button>
    </>
  );

  return (
    <>
      <Section title="A real run" actions={picker}>
        {variable !== undefined && id && (
          <Notice tone="accent">
            Click the field that fills <code>{variable}</code>.
          </Notice>
        )}
        {sample.data && !id ? (
          <p className="muted">“{source.name}” has no finished run yet. Choose another source.</p>
        ) : (
          <QueryView query={sample.error ? { ...sample, data: undefined } : run}>
            {(whole) => (
              <RunFields
                run={whole}
                dataset={source.type === "dataset" ? source.id : undefined}
                onPoint={variable === undefined ? undefined : onPoint}
              />
            )}
          </QueryView>
        )}
      </Section>
      {id && draft.definition.kind === "judge" && <FilledPrompt draft={named} runId={id} />}
      {id && (
        <Section title="Test" description="No score is stored." actions={tests}>
          <Failure error={test.error} />
          {test.data && <TrialResults results={test.data.results} />}
        </Section>
      )}
    </>
  );
}

function FilledPrompt({ draft, runId }: { draft: Partial<Draft>; runId: string }): ReactNode {
  const { data, error } = useOperation(
    "evaluators.preview",
    { ...useSettled(draft), runs: [runId] },
    { keepPrevious: true },
  );
  const filled = error ? undefined : data?.prompts[0];
  const price = filled && !filled.mappingError && (
    <span className="muted">
      {filled.estimatedUsd === null
        ? data?.model
          ? `${data.model} is unpriced`
          : "Name a model to see the price"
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
