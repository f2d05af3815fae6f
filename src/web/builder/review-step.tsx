import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { change, useOperation } from "../frame/api.ts";
import { RunScore } from "../traces/run-parts.tsx";
import { Button, ButtonLink } from "../ui/button.tsx";
import { ConfirmDialog } from "../ui/dialog.tsx";
import { formatPercent } from "../ui/format.ts";
import { Content, Fact, Facts, Row, Section } from "../ui/layout.tsx";
import { QueryView } from "../ui/states.tsx";
import { ActionBar } from "../ui/workbench.tsx";
import { Findings, fieldsText } from "./parts.tsx";

interface ReviewStepProps {
  project: string;
  evaluator: string;
  onRevise: () => void;
  onAnother: () => void;
}

export function ReviewStep({ project, evaluator, onRevise, onAnother }: ReviewStepProps): ReactNode {
  const review = useOperation(
    "builder.review",
    { project, evaluator },
    { refresh: (data) => (data?.isSettled ? 3000 : 500) },
  );
  const [isDiscarding, setDiscarding] = useState(false);
  return (
    <QueryView query={review}>
      {({
        id,
        name,
        measures,
        scoring,
        fields,
        rule,
        ledger,
        isSettled,
        firstScores,
        limits,
        findings,
        hash,
      }) => (
        <>
          <Content narrow>
            <Section title="Summary">
              <Facts list>
                <Fact label="Name">{name}</Fact>
                <Fact label="Id">
                  <code>{id}</code>
                </Fact>
                <Fact label="Measures">{measures}</Fact>
                <Fact label="Scoring">{scoring}</Fact>
                <Fact label="Fields">{fieldsText(fields)}</Fact>
                <Fact label="Rule">
                  {rule ? `${rule.isEnabled ? "On" : "Paused"}, in ${rule.source.name}` : "Not attached"}
                </Fact>
                {rule && <Fact label="Rate">{formatPercent(rule.samplingRate)}</Fact>}
                <Fact label="Limits">{limits.join(" ")}</Fact>
              </Facts>
            </Section>
            <Findings findings={findings} />
            {ledger && (
              <Section
                title="First scores"
                description={
                  isSettled
                    ? `${ledger.scored} of ${ledger.matched} matched traces are scored. New traces appear here as they come.`
                    : "Scoring…"
                }
              >
                {firstScores.map(({ runId, inputPreview, status, reason, scores }) => (
                  <Row key={runId} gap={3}>
                    {scores.map((score) => (
                      <RunScore
                        key={score.key}
                        named
                        score={{ ...score, value: score.value, failed: false }}
                      />
                    ))}
                    {scores.length === 0 && (
                      <span className="muted">
                        {reason ?? (status === "sampledOut" ? "Not in the sample" : "Waiting")}
                      </span>
                    )}
                    <Link className="truncate" to="/traces/$runId" params={{ runId }} target="_blank">
                      {inputPreview ?? runId}
                    </Link>
                  </Row>
                ))}
              </Section>
            )}
          </Content>
          <ActionBar>
            <Button onClick={() => setDiscarding(true)}>Discard</Button>
            <Button onClick={onRevise}>Revise</Button>
            <Button onClick={onAnother}>Measure another quality</Button>
            <ButtonLink
              variant="primary"
              to="/evaluators/$evaluatorId"
              params={{ evaluatorId: id }}
              search={{ tab: "rules" }}
            >
              Approve
            </ButtonLink>
          </ActionBar>
          {isDiscarding && (
            <ConfirmDialog
              title={`Discard “${name}”?`}
              description="The evaluator, its prompt, its rule and its scores are removed for good."
              confirmLabel="Discard it"
              onConfirm={() => change("builder.discard", { project, evaluator, hash }).then(onAnother)}
              onClose={() => setDiscarding(false)}
            />
          )}
        </>
      )}
    </QueryView>
  );
}
