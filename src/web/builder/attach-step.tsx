import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { call, change, useOperation } from "../frame/api.ts";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";
import { optionalNumber } from "../ui/form-values.ts";
import { formatCost, formatPercent, pluralize } from "../ui/format.ts";
import { Input } from "../ui/input.tsx";
import { Content, Section, Spacer } from "../ui/layout.tsx";
import { Notice } from "../ui/notice.tsx";
import { QueryView } from "../ui/states.tsx";
import { ActionBar } from "../ui/workbench.tsx";
import styles from "./builder.module.css";
import { StepFailure } from "./parts.tsx";

interface AttachStepProps {
  project: string;
  evaluator: string;
  isJudge: boolean;
  onDone: () => void;
}

export function AttachStep({ project, evaluator, isJudge, onDone }: AttachStepProps): ReactNode {
  const rates = useOperation("builder.rates", { project, evaluator });
  const [rate, setRate] = useState<number>();
  const [weeklyCapUsd, setCap] = useState<number | null>();
  const attach = useMutation({
    async mutationFn(samplingRate: number) {
      const { rule, hash } = await call("builder.previewRule", {
        project,
        evaluator,
        samplingRate,
        weeklyCapUsd,
      });
      await change("builder.attach", { ...rule, hash });
    },
    onSuccess: onDone,
  });
  return (
    <>
      <Content narrow>
        <Notice tone="good">
          Saved. Its id is <code>{evaluator}</code>.
        </Notice>
        <QueryView query={rates}>
          {({ choices, whyUnknown, warnings }) => (
            <Section
              title="Which share of new traces should it score?"
              description="It also takes that share of the five newest, so that there are scores to look at."
            >
              {choices.map(({ samplingRate, weeklyRuns, weeklyUsd, isSuggested }) => (
                <label key={samplingRate} className={styles.choice}>
                  <input
                    type="radio"
                    name="rate"
                    checked={rate === samplingRate}
                    onChange={() => setRate(samplingRate)}
                  />
                  <strong>{formatPercent(samplingRate)}</strong>
                  About {pluralize(weeklyRuns, "trace")} a week,{" "}
                  {weeklyUsd === null
                    ? "at an unknown cost"
                    : weeklyUsd === 0
                      ? "free"
                      : `for about ${formatCost(weeklyUsd)}`}
                  <Spacer />
                  {isSuggested && <Badge tone="accent">Suggested for a first try</Badge>}
                </label>
              ))}
              {[whyUnknown, ...warnings].map(
                (warning) =>
                  warning && (
                    <Notice key={warning} tone="warning">
                      {warning}
                    </Notice>
                  ),
              )}
            </Section>
          )}
        </QueryView>
        {isJudge && (
          <Field label="Weekly cap in dollars" hint="Leave it empty for the workspace's default.">
            <Input
              type="number"
              min={0}
              step="any"
              onChange={({ target }) => setCap(optionalNumber(target.value))}
            />
          </Field>
        )}
        <StepFailure error={attach.error} />
      </Content>
      <ActionBar>
        <Button onClick={onDone}>Not now</Button>
        <Button
          variant="primary"
          disabled={rate === undefined}
          busy={attach.isPending}
          onClick={() => rate !== undefined && attach.mutate(rate)}
        >
          Attach
        </Button>
      </ActionBar>
    </>
  );
}
