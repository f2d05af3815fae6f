import { asList, asObject, asText, isJsonObject, type JsonObject } from "../json.ts";
import type { Message, Part } from "./message.ts";
import { readParts, readToolCall, readToolResult, words } from "./read-parts.ts";

const roles = new Map(
  Object.entries({
    system: ["system", "developer"],
    user: ["user", "human"],
    assistant: ["assistant", "ai", "model"],
    tool: ["tool", "function"],
  }).flatMap(([role, names]) => names.map((name) => [name, role])),
);

/** From a role's name, or that of a LangChain class such as `AIMessageChunk`. */
const knownRole = (name: unknown): string | undefined =>
  typeof name === "string" ? roles.get(name.toLowerCase().replace(/message(chunk)?$/, "")) : undefined;

const contentKeys = ["content", "parts", "tool_calls", "toolCalls", "function_call", "refusal"];

/** OpenAI's Responses API lists these beside its messages. */
const responseItem = /^(reasoning|[a-z_]+_call(_output)?)$/;

/** One message in any sender's shape, or null if the value is none. */
export function readMessage(value: unknown): Message | null {
  if (Array.isArray(value)) {
    // LangChain's shorthand: ["human", "Hello"].
    const role = value.length === 2 && knownRole(value[0]);
    return role ? { role, parts: readParts(value[1]) } : null;
  }
  if (!isJsonObject(value)) return null;
  if (value.role == null && responseItem.test(asText(value.type) ?? ""))
    return withRole("assistant", readParts(value));

  // LangChain keeps the fields under `kwargs` when it serializes a message, and under `data` when it stores one.
  const fields = asObject(value.kwargs ?? (value.content === undefined ? value.data : null) ?? value);
  const className = value.lc === undefined ? undefined : asList(value.id).at(-1);
  const role = knownRole(fields.role) ?? asText(fields.role) ?? knownRole(value.type) ?? knownRole(className);
  if (!role || !contentKeys.some((key) => key in fields)) return null;
  if (role === "tool") return { role, parts: readToolMessage(fields) };
  return { ...withRole(role, readBody(fields)), name: asText(fields.name) };
}

/** Anthropic and Gemini send tools' results in the user's name. */
function withRole(role: string, parts: Part[]): Message {
  const isFromTools = parts.length > 0 && parts.every(({ type }) => type === "toolResult");
  return { role: isFromTools ? "tool" : role, parts };
}

function readToolMessage(fields: JsonObject): Part[] {
  const parts = readParts(fields.parts ?? fields.content);
  if (parts.some(({ type }) => type === "toolResult")) return parts;
  return [readToolResult({ ...fields, content: fields.parts ?? fields.content })];
}

function readBody(fields: JsonObject): Part[] {
  const additional = asObject(fields.additional_kwargs);
  const content = readParts(fields.parts ?? fields.content);
  const listed = [fields.tool_calls, fields.toolCalls, fields.invalid_tool_calls, fields.function_call];
  // LangChain repeats a call up to three times: in the content, in its own shape and in the provider's.
  const [calls = []] = [listed, [additional.tool_calls, additional.function_call]]
    .map((places) => places.flatMap(asList).filter(isJsonObject).map(readToolCall))
    .filter((found) => found.length > 0);
  return [
    ...words("reasoning", fields.reasoning_content ?? fields.reasoning ?? additional.reasoning_content),
    ...(calls.length > 0 ? content.filter(({ type }) => type !== "toolCall") : content),
    ...words("text", fields.refusal),
    ...calls,
  ];
}
