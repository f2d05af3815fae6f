import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { DestinationView, NewDestination } from "../../access/outbound/destinations.ts";
import { Badge } from "../ui/badge.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { Input, Select, Textarea } from "../ui/input.tsx";
import { Row, Stack } from "../ui/layout.tsx";

export type DraftDestination = DestinationView | (NewDestination & { label: string });

type Type = NewDestination["type"];

const kinds: Record<Type, { name: string; field: string; input: string; hint: string }> = {
  webhook: {
    name: "Webhook",
    field: "Address",
    input: "url",
    hint: "Requests are signed. “plumbline webhook-secret” prints the secret.",
  },
  slack: { name: "Slack", field: "Incoming webhook", input: "url", hint: "It is never shown again." },
  pagerduty: { name: "PagerDuty", field: "Routing key", input: "text", hint: "It is never shown again." },
  email: { name: "Email", field: "Address", input: "email", hint: "The server needs PLUMBLINE_SMTP_URL." },
};

function parseHeaders(text: string): Record<string, string> {
  const pairs = (text.match(/\S.*/g) ?? []).map((line, index) => {
    const [, name, value] = /^([^:]+):(.*)$/.exec(line) ?? [];
    if (!name) throw new Error(`Header ${index + 1} is not of the form “Name: value”.`);
    return [name.trim(), value?.trim()];
  });
  return Object.fromEntries(pairs);
}

function toDestination(type: Type, form: FormData): DraftDestination {
  const [value, label] = [String(form.get("value")), kinds[type].name];
  switch (type) {
    case "webhook":
      return { type, label: value, url: value, headers: parseHeaders(String(form.get("headers"))) };
    case "slack":
      return { type, label, url: value };
    case "pagerduty":
      return { type, label, routingKey: value, severity: "error" };
    case "email":
      return { type, label: value, to: value };
  }
}

interface DestinationFieldsProps {
  destinations: DraftDestination[];
  onChange: (destinations: DraftDestination[]) => void;
}

export function DestinationFields({ destinations, onChange }: DestinationFieldsProps): ReactNode {
  const [adding, setAdding] = useState<Type>();
  return (
    <Stack gap={2}>
      {destinations.map((one, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a new one has no id, and a row holds no state
        <Row key={index}>
          <Badge>{kinds[one.type].name}</Badge>
          {one.label !== kinds[one.type].name && <span className="truncate">{one.label}</span>}
          <IconButton
            icon={X}
            label={`Remove ${one.label}`}
            onClick={() => onChange(destinations.filter((other) => other !== one))}
          />
        </Row>
      ))}
      <Row>
        <Button icon={Plus} onClick={() => setAdding("webhook")}>
          Send to a webhook, Slack, PagerDuty or email
        </Button>
      </Row>
      {adding && (
        <FormDialog
          title="Add a destination"
          submitLabel="Add"
          onClose={() => setAdding(undefined)}
          onSubmit={async (form) => onChange([...destinations, toDestination(adding, form)])}
        >
          <Field label="Send to">
            <Select
              options={Object.entries(kinds).map(([value, { name }]) => ({
                value: value as Type,
                label: name,
              }))}
              value={adding}
              onChange={setAdding}
            />
          </Field>
          <Field label={kinds[adding].field} hint={kinds[adding].hint}>
            <Input required code name="value" type={kinds[adding].input} />
          </Field>
          {adding === "webhook" && (
            <Field label="Headers" hint="One “Name: value” on each line. Values are never shown again.">
              <Textarea code name="headers" rows={2} />
            </Field>
          )}
        </FormDialog>
      )}
    </Stack>
  );
}
