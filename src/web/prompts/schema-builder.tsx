import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { asList, asText, type JsonObject } from "../../lib/json.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";
import { commaSeparated, optionalNumber } from "../ui/form-values.ts";
import { Checkbox, Input, Select } from "../ui/input.tsx";
import { Card, Row, Stack } from "../ui/layout.tsx";
import { FieldRow } from "../ui/workbench.tsx";
import { blankRules, type ReplyField, readFields, scoreTypes, typeOf, writeSchema } from "./reply-schema.ts";

const isReasoning = ({ name }: ReplyField): boolean => name === "reasoning";

interface SchemaBuilderProps {
  schema: JsonObject | null | undefined;
  onChange: (schema: JsonObject | null) => void;
}

/** The fields of a model's reply. For a judge, each is a score. */
export function SchemaBuilder({ schema, onChange }: SchemaBuilderProps): ReactNode {
  // A list, because two fields may share a name while one is being typed.
  const [{ reasoning, fields }, setState] = useState(() => {
    const all = readFields(schema);
    return { reasoning: all.find(isReasoning), fields: all.filter((field) => !isReasoning(field)) };
  });
  const blank = (name: string, rules: JsonObject): ReplyField => ({
    id: Math.max(0, ...fields.map(({ id }) => id)) + 1,
    name,
    rules,
    isRequired: true,
  });

  function set(changes: { reasoning?: ReplyField; fields?: ReplyField[] }): void {
    const next = { reasoning, fields, ...changes };
    setState(next);
    onChange(writeSchema(schema, next.reasoning ? [next.reasoning, ...next.fields] : next.fields));
  }

  return (
    <Stack gap={2}>
      <Checkbox
        checked={Boolean(reasoning)}
        onChange={(on) => set({ reasoning: on ? blank("reasoning", blankRules.freeform) : undefined })}
      >
        Reasoning first, kept as each score's comment
      </Checkbox>
      {fields.map((field, index) => (
        <FieldCard
          key={field.id}
          field={field}
          isRepeat={field.name !== "" && fields.findIndex(({ name }) => name === field.name) < index}
          onChange={(next) => set({ fields: fields.with(index, next) })}
          onRemove={() => set({ fields: fields.toSpliced(index, 1) })}
        />
      ))}
      <Row>
        <Button icon={Plus} onClick={() => set({ fields: [...fields, blank("", blankRules.boolean)] })}>
          Add a score
        </Button>
      </Row>
    </Stack>
  );
}

interface FieldCardProps {
  field: ReplyField;
  isRepeat: boolean;
  onChange: (field: ReplyField) => void;
  onRemove: () => void;
}

function FieldCard({ field, isRepeat, onChange, onRemove }: FieldCardProps): ReactNode {
  const { rules } = field;
  const type = typeOf(rules);
  const setRules = (changes: JsonObject): void => onChange({ ...field, rules: { ...rules, ...changes } });
  const bound = (label: string, rule: string): ReactNode => (
    <Field label={label}>
      <Input
        type="number"
        step="any"
        defaultValue={rules[rule] as number}
        onChange={({ target }) => setRules({ [rule]: optionalNumber(target.value) })}
      />
    </Field>
  );
  return (
    <Card>
      <Stack gap={3}>
        <FieldRow>
          <Field label="Key" error={isRepeat ? "Another score has this key." : null}>
            <Input
              code
              value={field.name}
              onChange={({ target }) => onChange({ ...field, name: target.value })}
            />
          </Field>
          <Field label="Type">
            <Select
              options={
                type === "other" ? [{ value: type, label: "As in its schema" }, ...scoreTypes] : scoreTypes
              }
              value={type}
              onChange={(next) =>
                onChange({ ...field, rules: { ...blankRules[next], description: rules.description } })
              }
            />
          </Field>
          <IconButton icon={X} label="Remove score" onClick={onRemove} />
        </FieldRow>
        <FieldRow>
          {type === "continuous" && bound("Least", "minimum")}
          {type === "continuous" && bound("Most", "maximum")}
          {type === "categorical" && (
            <Field label="Labels">
              <Input
                placeholder="polite, neutral, rude"
                defaultValue={asList(rules.enum).join(", ")}
                onChange={({ target }) => setRules({ enum: commaSeparated(target.value) })}
              />
            </Field>
          )}
          <Field label="What it means">
            <Input
              value={asText(rules.description) ?? ""}
              onChange={({ target }) => setRules({ description: target.value || undefined })}
            />
          </Field>
        </FieldRow>
      </Stack>
    </Card>
  );
}
