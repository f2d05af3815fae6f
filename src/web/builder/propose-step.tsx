import type { ReactNode } from "react";
import type { Output } from "../frame/api.ts";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Card, Content, Fact, Facts, Row, Stack } from "../ui/layout.tsx";
import { Notice } from "../ui/notice.tsx";
import { ActionBar } from "../ui/workbench.tsx";
import styles from "./builder.module.css";
import { fieldsText, type Plan } from "./parts.tsx";

interface ProposeStepProps {
  proposed: Output<"builder.propose">;
  onChoose: (plan: Plan) => void;
  onBack: () => void;
}

export function ProposeStep({
  proposed: { proposals, notes },
  onChoose,
  onBack,
}: ProposeStepProps): ReactNode {
  return (
    <>
      <Content>
        <div className={styles.proposals}>
          {proposals.map(({ type, rationale, isRecommended, plan }) => (
            <Card key={plan.name} role="group" aria-label={plan.name}>
              <Stack gap={3}>
                <Row>
                  <h2>{plan.name}</h2>
                  {isRecommended && <Badge tone="accent">Recommended</Badge>}
                </Row>
                <Facts list>
                  <Fact label="Type">{type === "code" ? "Code" : "Judge"}</Fact>
                  <Fact label="Measures">{plan.measures}</Fact>
                  <Fact label="Scoring">{plan.scoring}</Fact>
                  <Fact label="Fields needed">{fieldsText(plan.fields)}</Fact>
                  <Fact label="Rationale">{rationale}</Fact>
                </Facts>
              </Stack>
              <Button variant={isRecommended ? "primary" : "secondary"} onClick={() => onChoose(plan)}>
                Build this
              </Button>
            </Card>
          ))}
        </div>
        {notes.map((note) => (
          <Notice key={note}>{note}</Notice>
        ))}
      </Content>
      <ActionBar>
        <Button onClick={onBack}>Back</Button>
      </ActionBar>
    </>
  );
}
