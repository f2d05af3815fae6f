export type Part =
  | { type: "text"; text: string }
  | { type: "reasoning"; text: string }
  /** `url` is the sender's: a data URL, or any address. Check its scheme before you show it. */
  | { type: "image"; url: string }
  | { type: "file"; url?: string; name?: string; mediaType?: string }
  /** `arguments` is parsed if it came as valid JSON text. */
  | { type: "toolCall"; id?: string; name: string; arguments: unknown }
  /** `id` is that of the call. */
  | { type: "toolResult"; id?: string; name?: string; result: unknown; isError?: true }
  /** A kind of content that we do not know, as it came. */
  | { type: "other"; value: unknown };

export interface Message {
  /** "system", "user", "assistant" or "tool", whatever the sender calls them. Any other role is kept. */
  role: string;
  name?: string;
  parts: Part[];
}

/** A tool that a model was offered. */
export interface Tool {
  name: string;
  description?: string;
  /** A JSON Schema. */
  parameters?: unknown;
}
