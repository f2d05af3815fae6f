import type { IncomingHttpHeaders } from "node:http";
import type { Usage } from "../../../src/models/prices.ts";
import type { ToolCall } from "../../../src/models/request.ts";

/** A request in any provider's format, read into one shape. */
export interface FakeRequest {
  model: string;
  /** System messages first. `text` joins a message's text parts. */
  messages: { role: string; text: string }[];
  /** The text of every message, joined by blank lines. */
  text: string;
  /** The JSON Schema asked for, as the provider received it. */
  schema: object | null;
  stream: boolean;
  path: string;
  headers: IncomingHttpHeaders;
  body: unknown;
}

export interface Answer {
  text: string;
  toolCalls: ToolCall[];
  finish: "stop" | "length" | "refusal";
  /** By default a token for every four characters. Null leaves it out of a Chat Completions reply. */
  usage: Usage | null;
  model: string;
}

export type Fault = "rate-limit" | "overloaded" | "bad-key" | "no-quota" | "unknown-model" | "too-long";

export interface HttpReply {
  status: number;
  headers?: Record<string, string>;
  /** A string is sent as it is, anything else as JSON. */
  body: unknown;
}

export interface WireFormat<Body> {
  read(body: Body, path: string): Pick<FakeRequest, "model" | "messages" | "schema" | "stream">;
  whole(answer: Answer, body: Body): unknown;
  streamType: string;
  /** The frames of a stream: those that carry the content, and those that end it. */
  stream(answer: Answer, body: Body): { content: (string | Buffer)[]; ending: (string | Buffer)[] };
  /** The frame that reports an overload after the stream has begun. */
  streamError: string | Buffer;
  fault(fault: Fault, retryAfterSeconds: number | undefined, request: FakeRequest): HttpReply;
}

export const noUsage: Usage = { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 };

export type Content = string | { text?: string }[] | null | undefined;

export function textOf(content: Content): string {
  return typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("");
}

export function withSystem(system: Content, messages: FakeRequest["messages"]): FakeRequest["messages"] {
  return system?.length ? [{ role: "system", text: textOf(system) }, ...messages] : messages;
}

/** A word at a time. */
export function piecesOf(text: string): string[] {
  return text ? text.split(/(?<= )/) : [];
}

export function serverEvent(data: unknown, name?: string): string {
  return `${name ? `event: ${name}\n` : ""}data: ${JSON.stringify(data)}\n\n`;
}

export function retryAfterHeader(seconds: number | undefined): Record<string, string> {
  return seconds === undefined ? {} : { "retry-after": String(seconds) };
}

/** Where a schema is asked for through a forced tool named "json", an object comes back as that tool's input. */
export function throughJsonTool(answer: Answer, hasJsonTool: boolean): Answer {
  if (!hasJsonTool) return answer;
  try {
    JSON.parse(answer.text);
    return { ...answer, text: "", toolCalls: [{ id: "call_json", name: "json", arguments: answer.text }] };
  } catch {
    return answer;
  }
}
