import { ListFilter } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ConditionBuilder } from "../../run-list/condition-builder.tsx";
import { withCondition } from "../../run-list/conditions.ts";
import { Button } from "../../ui/button.tsx";
import { Field } from "../../ui/field.tsx";
import { Input, Textarea } from "../../ui/input.tsx";
import { Section } from "../../ui/layout.tsx";
import { Popover } from "../../ui/popover.tsx";
import { Segmented } from "../../ui/tabs.tsx";
import styles from "../rules.module.css";
import type { Source } from "../sources.tsx";
import type { RuleDraft, SetDraft } from "./draft.ts";

const kinds = [
  { value: "run", label: "Runs" },
  { value: "thread", label: "Whole threads" },
] as const;

const filters = [
  { name: "filter", label: "Filter", hint: "The run itself passes. Without one, root runs only." },
  { name: "traceFilter", label: "Trace filter", hint: "The root of its trace passes." },
  { name: "treeFilter", label: "Tree filter", hint: "Some step of its trace passes." },
] as const;

interface CriteriaFieldsProps {
  source: Source | undefined;
  /** A saved rule's kind is fixed. */
  isNew: boolean;
  draft: RuleDraft;
  set: SetDraft;
}

export function CriteriaFields({ source, isNew, draft, set }: CriteriaFieldsProps): ReactNode {
  const [building, setBuilding] = useState<string>();
  const kind = isNew && (
    <Segmented
      size="small"
      label="What it takes"
      options={kinds}
      value={draft.kind}
      onChange={(next) => set({ kind: next })}
    />
  );
  return (
    <Section title="What it takes" actions={kind}>
      {draft.kind === "thread" && (
        <Field
          label="Idle time (seconds)"
          hint="A thread is scored once it has been quiet this long, and again if it goes on."
        >
          <Input
            required
            type="number"
            min={0}
            value={draft.idleSeconds}
            onChange={({ target }) => set({ idleSeconds: target.value })}
          />
        </Field>
      )}
      {filters.map(({ name, label, hint }) => (
        <div key={name} className={styles.filter}>
          <Field label={label} hint={hint}>
            <Textarea
              code
              rows={Math.ceil((draft[name].length + 1) / 60)}
              value={draft[name]}
              onChange={({ target }) => set({ [name]: target.value })}
            />
          </Field>
          {source?.type === "project" && (
            <Popover
              label="Add a condition"
              align="end"
              trigger={
                <Button icon={ListFilter} aria-label={`Add to the ${label.toLowerCase()}`}>
                  Add
                </Button>
              }
              open={building === name}
              onOpenChange={(open) => setBuilding(open ? name : undefined)}
            >
              <ConditionBuilder
                selection={{ project: source.id, rootsOnly: false }}
                onAdd={(condition) => {
                  set({ [name]: withCondition(draft[name], condition) });
                  setBuilding(undefined);
                }}
              />
            </Popover>
          )}
        </div>
      ))}
    </Section>
  );
}
