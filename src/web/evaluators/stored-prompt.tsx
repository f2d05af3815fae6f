import type { ReactNode } from "react";
import { distinct } from "../../lib/collections.ts";
import { useOperation } from "../frame/api.ts";
import { PromptMessages } from "../prompts/messages.tsx";
import { shortHash } from "../prompts/template-text.ts";
import { Failure } from "../ui/failure.tsx";
import { Field } from "../ui/field.tsx";
import { Select } from "../ui/input.tsx";
import { Stack } from "../ui/layout.tsx";
import { FieldRow } from "../ui/workbench.tsx";

interface Choice {
  name: string;
  version: string;
}

/** Picks a stored prompt, and either a tag to follow or a commit to keep. */
export function StoredPrompt({
  name,
  version,
  onChange,
}: Choice & { onChange: (choice: Choice) => void }): ReactNode {
  const prompts = useOperation("prompts.list", {}).data?.prompts ?? [];
  const commits = useOperation("prompts.get", { prompt: name }, { enabled: name !== "" }).data?.commits ?? [];
  const commit = useOperation("prompts.pull", { prompt: name, version }, { enabled: name !== "" });
  const names = distinct([name, ...prompts.map((prompt) => prompt.name)]);
  const versions = [
    { value: "latest", label: "Follow the latest commit" },
    ...commits.flatMap(({ tags }) => tags).map((tag) => ({ value: tag, label: `Follow the tag ${tag}` })),
    ...commits.map(({ hash, description }) => ({
      value: hash,
      label: `Keep ${shortHash(hash)} ${description ?? ""}`,
    })),
  ];
  if (!versions.some(({ value }) => value === version)) versions.push({ value: version, label: version });

  return (
    <Stack gap={3}>
      <FieldRow>
        <Field label="Stored prompt">
          <Select
            options={names.map((value) => ({ value, label: value || "Choose…" }))}
            value={name}
            onChange={(next) => onChange({ name: next, version: "latest" })}
          />
        </Field>
        <Field label="Commit or tag">
          <Select options={versions} value={version} onChange={(next) => onChange({ name, version: next })} />
        </Field>
      </FieldRow>
      <Failure error={commit.error ?? commit.data?.problem} />
      {commit.data?.template && <PromptMessages messages={commit.data.template.messages} />}
    </Stack>
  );
}
