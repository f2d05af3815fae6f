import type { JsonObject } from "../lib/json.ts";
import type { Usage } from "./prices.ts";

export interface FilePart {
  type: "file";
  /** Bytes, or a `data:` URL. Any other URL is refused, never fetched. */
  data: Uint8Array | string;
  /** Needed with bytes. A data URL names its own. */
  mediaType?: string;
  filename?: string;
}

export type ContentPart = { type: "text"; text: string } | FilePart;

export interface ToolCall {
  id: string;
  name: string;
  /** JSON text as the model wrote it, which may be invalid. */
  arguments: string;
}

export type Message =
  | { role: "system"; content: string }
  | { role: "user"; content: string | readonly ContentPart[] }
  | { role: "assistant"; content: string; toolCalls?: readonly ToolCall[] }
  | { role: "tool"; toolCallId: string; content: string };

export interface Tool {
  name: string;
  description?: string;
  /** A JSON Schema. */
  parameters: JsonObject;
}

export interface ModelRequest {
  messages: readonly Message[];
  /** Reasoning included. Required, because without it a call's price has no bound. */
  maxOutputTokens: number;
  /** A JSON Schema for the reply. Not every provider enforces it, so check what comes back. */
  replySchema?: JsonObject;
  tools?: readonly Tool[];
  toolChoice?: "auto" | "none" | "required" | { name: string };
  temperature?: number;
  topP?: number;
  presencePenalty?: number;
  frequencyPenalty?: number;
  stopSequences?: string[];
  seed?: number;
  /** From sending the request to the end of the reply. Two minutes by default. */
  timeoutMs?: number;
  /** How long to sit out a provider's back-off before being told to come back. Five seconds by default. */
  maxWaitMs?: number;
  /** Aborting rejects with the signal's reason, not with a `ModelError`. */
  signal?: AbortSignal;
}

export interface ModelReply {
  text: string;
  toolCalls: ToolCall[];
  /** "length" means that `maxOutputTokens` cut the reply short. */
  finishReason: "stop" | "length" | "tool-calls" | "other";
  /** Null if the server reported none. */
  usage: Usage | null;
  /** The provider's own name for the model that answered, such as `gpt-4o-mini-2024-07-18`. */
  model: string;
}
