/** The one reader of conversations. It is pure, so pages, evaluators and datasets all see the same messages. */
import { asList, asObject, isJsonObject, type JsonObject, stringifyJson } from "../json.ts";
import type { Message } from "./message.ts";
import { readMessage } from "./read-message.ts";
import { readParts } from "./read-parts.ts";

export type { Message, Part, Tool } from "./message.ts";
export { readTools } from "./read-tools.ts";

/**
 * The messages in a run's inputs or outputs, as OpenAI, Anthropic, Gemini, LangChain, the Vercel AI SDK or
 * OpenTelemetry write them. Null if the payload is not a conversation.
 */
export function readMessages(payload: unknown): Message[] | null {
  return find(payload, 0);
}

/** What a message says, or what its tools returned. Reasoning, calls and images are left out. */
export function textOf({ parts }: Message): string {
  return parts
    .flatMap((part) => {
      if (part.type === "text") return [part.text];
      return part.type === "toolResult" ? [resultText(part.result)] : [];
    })
    .join("\n");
}

function resultText(result: unknown): string {
  const parts = readParts(result);
  const isWords =
    typeof result === "string" || (parts.length > 0 && parts.every(({ type }) => type === "text"));
  return isWords ? textOf({ role: "tool", parts }) : stringifyJson(result);
}

/** Where senders keep a conversation, best first. */
const holders = [
  "messages",
  "contents",
  "choices",
  "candidates",
  "generations",
  "message",
  "input",
  "output",
  "outputs",
  "prompt",
  "args",
  "kwargs",
  "update",
  "response",
];

const deepestWrapping = 8;

function find(value: unknown, depth: number): Message[] | null {
  const message = readMessage(value);
  if (message) return [message];
  if (depth === deepestWrapping) return null;
  if (Array.isArray(value)) return findInList(value, depth);
  if (!isJsonObject(value)) return null;
  const keys = isJsonObject(value.content) ? ["content"] : holders;
  for (const key of keys) {
    const found = find(value[key], depth + 1);
    if (found) return withInstructions(value, found);
  }
  return readBarePrompt(value);
}

/** A list is a conversation only if all of it is. */
function findInList(items: unknown[], depth: number): Message[] | null {
  const messages: Message[] = [];
  for (const item of items) {
    const found = find(item, depth + 1);
    if (!found) return null;
    for (const message of found) messages.push(message);
  }
  return messages.length > 0 ? messages : null;
}

function instructionsIn(request: JsonObject): unknown {
  // A reply of the Responses API repeats the instructions of its request.
  if (request.object === "response") return undefined;
  const { systemInstruction, system_instruction } = { ...asObject(request.config), ...request };
  const given = request.system ?? request.instructions ?? systemInstruction ?? system_instruction;
  return asObject(given).parts ?? given;
}

function withInstructions(request: JsonObject, messages: Message[]): Message[] {
  const parts = readParts(instructionsIn(request));
  const isInstructions = parts.length > 0 && parts.every(({ type }) => type === "text");
  return isInstructions ? [{ role: "system", parts }, ...messages] : messages;
}

/** A prompt without roles. `{ input: "Hi" }` could be any function's, so it takes a model or instructions too. */
function readBarePrompt(request: JsonObject): Message[] | null {
  if ((request.model ?? instructionsIn(request)) == null) return null;
  const prompt = request.contents ?? request.prompt ?? request.input;
  const parts = asList(prompt).flatMap((item) => readParts(asObject(item).parts ?? item));
  if (!parts.some(({ type }) => type !== "other")) return null;
  return withInstructions(request, [{ role: "user", parts }]);
}
