import { useMutation } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Definition } from "../../evaluators/definition.ts";
import { call } from "../frame/api.ts";
import { Button } from "../ui/button.tsx";
import { Failure } from "../ui/failure.tsx";
import { pluralize } from "../ui/format.ts";
import { Select } from "../ui/input.tsx";
import { Row, Section } from "../ui/layout.tsx";
import { Notice } from "../ui/notice.tsx";
import { Figures, Matrix } from "./measurement.tsx";
import styles from "./review.module.css";

export const halves = [
  { value: "test", label: "Test half" },
  { value: "tuning", label: "Tuning half" },
] as const;

export type Half = (typeof halves)[number]["value"];

interface TryOnLabelsProps {
  evaluator: string;
  keys: string[];
  /** An edit, to set beside the saved version. */
  definition?: Definition;
  /** Without it, the user chooses. */
  half?: Half;
}

export function TryOnLabels({ evaluator, keys, definition, half: fixed }: TryOnLabelsProps): ReactNode {
  const [key, setKey] = useState(keys[0] ?? "");
  const [half, setHalf] = useState(fixed ?? "tuning");
  const trial = useMutation({
    mutationFn: (chosen: { key: string; half: Half }) =>
      call("judges.tryDraft", { evaluator, definition, ...chosen }),
  });
  if (keys.length === 0) return null;
  const result = trial.variables?.key === key && trial.variables.half === half ? trial.data : undefined;
  const actions = (
    <Row>
      {keys.length > 1 && (
        <Select
          aria-label="Score key"
          options={keys.map((value) => ({ value, label: value }))}
          value={key}
          onChange={setKey}
        />
      )}
      {!fixed && <Select aria-label="Half of the labels" options={halves} value={half} onChange={setHalf} />}
      <Button icon={Play} busy={trial.isPending} onClick={() => trial.mutate({ key, half })}>
        Try on labelled runs
      </Button>
    </Row>
  );
  return (
    <Section
      title="Against people's labels"
      description="No score is stored. A judge's calls are paid for."
      actions={actions}
    >
      <Failure error={trial.error} tone="warning" />
      {result && result.unscored > 0 && (
        <Notice tone="warning">
          Left out, with no score: {pluralize(result.unscored, "run")}. {result.failure}
        </Notice>
      )}
      {result && result.omitted > 0 && (
        <Notice>Not tried: the {pluralize(result.omitted, "run")} labelled first.</Notice>
      )}
      <div className={styles.sides}>
        {Object.entries({ "Saved version": result?.saved, "This edit": result?.draft }).map(
          ([title, side]) =>
            side && (
              <Section key={title} title={title}>
                <Figures {...side} />
                <Matrix {...side} />
              </Section>
            ),
        )}
      </div>
    </Section>
  );
}
