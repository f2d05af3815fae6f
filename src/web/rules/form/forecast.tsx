import { useMutation } from "@tanstack/react-query";
import { Gauge, Play } from "lucide-react";
import type { ReactNode } from "react";
import { TrialResults } from "../../evaluators/trial-results.tsx";
import { call, useOperation } from "../../frame/api.ts";
import { Button } from "../../ui/button.tsx";
import { Failure } from "../../ui/failure.tsx";
import { optionalNumber } from "../../ui/form-values.ts";
import { formatCost, formatCount, pluralize } from "../../ui/format.ts";
import { Card, Fact, Facts, Section } from "../../ui/layout.tsx";
import { Notice } from "../../ui/notice.tsx";
import { EmptyState } from "../../ui/states.tsx";
import { useSettled } from "../../ui/use-settled.ts";
import type { Rule } from "../rule.ts";
import type { Source } from "../sources.tsx";
import type { RuleDraft } from "./draft.ts";

const dryRuns = 20;

interface ForecastProps {
  rule: Rule | undefined;
  source: Source | undefined;
  draft: RuleDraft;
  cap: number | null | undefined;
}

/** What a rule would match and cost, and how it would score, before it is saved. */
export function Forecast({ rule, source, draft, cap }: ForecastProps): ReactNode {
  const { kind, filter, traceFilter, treeFilter } = draft;
  const percent = optionalNumber(draft.percent);
  const reach = {
    ...(source && { [source.type]: source.id }),
    kind,
    filter,
    traceFilter,
    treeFilter,
    evaluator: draft.evaluator || undefined,
  };
  const asked = useSettled({
    input: { ...reach, rule: rule?.id, samplingRate: (percent ?? 100) / 100 },
    enabled: Boolean(source),
  });
  const { data, error } = useOperation("rules.preview", asked.input, {
    enabled: asked.enabled,
    keepPrevious: true,
  });
  const dryRun = useMutation({ mutationFn: () => call("evaluators.test", { ...reach, limit: dryRuns }) });

  if (!source)
    return (
      <EmptyState icon={Gauge} title="Choose where the runs come from">
        Then you see how many match, and what they would cost.
      </EmptyState>
    );

  const preview = error ? undefined : data;
  const weekly = percent === undefined ? undefined : preview;
  const noun = kind === "thread" ? "threads" : "runs";
  const start = (
    <Button icon={Play} busy={dryRun.isPending} disabled={!draft.evaluator} onClick={() => dryRun.mutate()}>
      Try on {dryRuns} past {noun}
    </Button>
  );

  return (
    <>
      <Section title="Volume and cost">
        <Card>
          <Facts>
            <Fact label="Matched in the last week">
              <span className="title">{formatCount(preview?.matchedLastWeek)}</span>
            </Fact>
            <Fact label="Taken each week">
              <span className="title">{formatCount(weekly?.weeklyRuns)}</span>
            </Fact>
          </Facts>
        </Card>
        <Card>
          <Facts>
            <Fact label="Cost of each">
              <span className="title">{formatCost(preview?.usdPerRun)}</span>
            </Fact>
            <Fact label="Cost each week">
              <span className="title">{formatCost(weekly?.weeklyUsd)}</span>
            </Fact>
          </Facts>
        </Card>
        {preview && (
          <p className="muted">
            {weekly
              ? `Estimated from the last ${pluralize(weekly.observedHours, "hour")} of traffic.`
              : "State a sampling rate to see a week's cost."}{" "}
            {preview.whyUnknown && `The cost is unknown. ${preview.whyUnknown}`}
          </p>
        )}
        <Failure error={error} />
        {cap != null && (weekly?.weeklyUsd ?? 0) > cap && (
          <Notice tone="warning">
            That is more than the cap of {formatCost(cap)}, so the end of each week would go unscored. A lower
            sampling rate spreads the scores evenly.
          </Notice>
        )}
        {preview?.warnings.map((warning) => (
          <Notice key={warning} tone="warning">
            {warning}
          </Notice>
        ))}
      </Section>
      <Section
        title="Dry run"
        description="It stores no score and fires no action. A judge's calls are paid for."
        actions={start}
      >
        <Failure error={dryRun.error} />
        {dryRun.data && <TrialResults results={dryRun.data.results} />}
      </Section>
    </>
  );
}
