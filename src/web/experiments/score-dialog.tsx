import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { change, useOperation } from "../frame/api.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { Checkbox, Select } from "../ui/input.tsx";
import { toast } from "../ui/toast.tsx";
import type { Lineup } from "./experiment.ts";

/** Runs one of the dataset's rules over the experiments in view. */
export function ScoreDialog({
  experiments,
  onClose,
}: Pick<Lineup, "experiments"> & { onClose: () => void }): ReactNode {
  const { datasetId } = experiments[0];
  const rules = useOperation("rules.list", { dataset: datasetId }).data?.rules ?? [];
  async function score(form: FormData): Promise<void> {
    for (const { id } of experiments)
      await change("rules.backfill", {
        rule: String(form.get("rule")),
        experiment: id,
        rescore: form.has("rescore"),
      });
    toast("Scoring has started");
  }
  const hint = (
    <Link to="/datasets/$datasetId" params={{ datasetId }} search={{ tab: "rules" }}>
      Add an evaluator to the dataset
    </Link>
  );
  return (
    <FormDialog
      title="Score the stored outputs"
      description="The app is not run again."
      submitLabel="Start scoring"
      onSubmit={score}
      onClose={onClose}
    >
      <Field label="Rule" hint={hint}>
        <Select
          name="rule"
          required
          options={rules
            .filter(({ evaluator }) => evaluator)
            .map(({ id, name }) => ({ value: id, label: name }))}
        />
      </Field>
      <Checkbox name="rescore">Replace the scores that it has already given</Checkbox>
    </FormDialog>
  );
}
