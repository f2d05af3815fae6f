import { expect, test } from "vitest";
import { textOf } from "../../lib/messages/read-messages.ts";
import { messagesOfTurn } from "./turn.ts";

const history = ["system", "user", "assistant", "user", "assistant"].map((role, index) => ({
  role,
  content: `${role} ${index}`,
}));

test("a later turn leaves out the history that its input and output repeat", () => {
  const turn = { inputs: { messages: history.slice(0, 4) }, outputs: { messages: history } };
  expect(messagesOfTurn(turn, false).map(textOf)).toEqual(["user 3", "assistant 4"]);
  expect(messagesOfTurn(turn, true)).toHaveLength(5);
});

test("a plain question and answer read as a conversation, and a failed turn has no answer", () => {
  const messages = messagesOfTurn({ inputs: { question: "Why?" }, outputs: { answer: "Because." } }, false);
  expect(messages.map((message) => `${message.role}: ${textOf(message)}`)).toEqual([
    "user: Why?",
    "assistant: Because.",
  ]);
  expect(messagesOfTurn({ inputs: { question: "Why?" }, outputs: null }, false)).toHaveLength(1);
});
