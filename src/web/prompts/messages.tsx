// biome-ignore-all lint/suspicious/noArrayIndexKey: messages have no ids, and their boxes hold no state

import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import type { PromptTemplate } from "../../prompts/template.ts";
import { Chat } from "../payloads/chat.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { Input, Select, Textarea } from "../ui/input.tsx";
import { Row, Spacer, Stack } from "../ui/layout.tsx";

type Message = PromptTemplate["messages"][number];

const roles = (["system", "user", "assistant", "tool", "placeholder"] as const).map((value) => ({
  value,
  label: value,
}));
const formats = [
  { value: "mustache", label: "Mustache: {{variable}}" },
  { value: "f-string", label: "f-string: {variable}" },
] as const;

export function PromptMessages({ messages }: { messages: { role: string; text: string }[] }): ReactNode {
  if (messages.length === 0) return null;
  return <Chat messages={messages.map(({ role, text }) => ({ role, parts: [{ type: "text", text }] }))} />;
}

interface MessagesEditorProps {
  template: PromptTemplate;
  onChange: (template: PromptTemplate) => void;
}

export function MessagesEditor({ template, onChange }: MessagesEditorProps): ReactNode {
  const { messages } = template;
  const set = (next: Message[]): void => onChange({ ...template, messages: next });
  return (
    <Stack gap={3}>
      {messages.map((message, index) => (
        <Stack key={index} gap={1}>
          <Row>
            <Select
              aria-label={`Role of message ${index + 1}`}
              options={roles}
              value={message.role}
              onChange={(role) => set(messages.with(index, { ...message, role }))}
            />
            {message.role === "placeholder" && (
              <span className="muted">Name the variable that holds its messages.</span>
            )}
            {message.role === "tool" && (
              <Input
                code
                aria-label={`Call that message ${index + 1} answers`}
                placeholder="The id of the call"
                value={message.toolCallId ?? ""}
                onChange={({ target }) => set(messages.with(index, { ...message, toolCallId: target.value }))}
              />
            )}
            <Spacer />
            <IconButton
              icon={X}
              label={`Remove message ${index + 1}`}
              disabled={messages.length === 1}
              onClick={() => set(messages.toSpliced(index, 1))}
            />
          </Row>
          <Textarea
            aria-label={`Message ${index + 1}`}
            rows={Math.min(message.text.split("\n").length + Math.ceil(message.text.length / 120), 16)}
            value={message.text}
            onChange={({ target }) => set(messages.with(index, { ...message, text: target.value }))}
          />
          {message.role === "assistant" &&
            message.toolCalls?.map(({ id, name, arguments: text }) => (
              <code key={id} className="muted truncate" title={text}>
                Calls {name}({text})
              </code>
            ))}
        </Stack>
      ))}
      <Row>
        <Button icon={Plus} onClick={() => set([...messages, { role: "user", text: "" }])}>
          Add a message
        </Button>
        <Spacer />
        <Select
          aria-label="Template format"
          options={formats}
          value={template.format}
          onChange={(format) => onChange({ ...template, format })}
        />
      </Row>
    </Stack>
  );
}
