import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useOperation } from "../frame/api.ts";
import { Field } from "../ui/field.tsx";
import { SuggestingInput } from "../ui/input.tsx";

interface ModelFieldProps {
  value: string | null | undefined;
  onChange: (model: string | null) => void;
}

/** A model's name, with whether its provider can be called. */
export function ModelField({ value, onChange }: ModelFieldProps): ReactNode {
  const setUp = useOperation("secrets.list", {}).data;
  const providers = setUp?.providers ?? [];
  const model = value ?? setUp?.defaultJudgeModel ?? "";
  const lacking = providers.find(({ provider, isSetUp }) => !isSetUp && model.startsWith(`${provider}:`));
  const hint = lacking ? (
    <>
      There is no key for {lacking.provider} yet.{" "}
      <Link to="/settings" target="_blank">
        Add one
      </Link>
    </>
  ) : (
    "Write provider:model, as in openai:gpt-4o-mini."
  );
  return (
    <Field label="Model" hint={hint}>
      <SuggestingInput
        suggestions={providers.map(({ provider }) => `${provider}:`)}
        placeholder={setUp?.defaultJudgeModel ?? undefined}
        value={value ?? ""}
        onChange={({ target }) => onChange(target.value.trim() || null)}
      />
    </Field>
  );
}
