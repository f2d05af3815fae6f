import { isJsonObject } from "../../lib/json.ts";
import { type Message, readMessages } from "../../lib/messages/read-messages.ts";

/** A payload that is no conversation is drawn as one message: its only text, or else all of it. */
function asMessages(payload: unknown, role: string): Message[] {
  const values = isJsonObject(payload) ? Object.values(payload) : [payload];
  if (values.every((value) => value == null)) return [];
  const [only] = values;
  const isText = values.length === 1 && typeof only === "string";
  return (
    readMessages(payload) ?? [
      { role, parts: [isText ? { type: "text", text: only } : { type: "other", value: payload }] },
    ]
  );
}

const after = (messages: Message[], role: string): Message[] =>
  messages.slice(messages.findLastIndex((message) => message.role === role) + 1);

/** What is new in one turn. Apps send the whole history with each, and graphs return it too. */
export function messagesOfTurn(
  { inputs, outputs }: { inputs?: unknown; outputs?: unknown },
  isFirst: boolean,
): Message[] {
  const asked = asMessages(inputs, "user");
  const fresh = isFirst ? asked : after(asked, "assistant").filter(({ role }) => role !== "system");
  return [...fresh, ...after(asMessages(outputs, "assistant"), "user")];
}
