import {
  type Answer,
  type Content,
  type Fault,
  noUsage,
  piecesOf,
  retryAfterHeader,
  serverEvent,
  textOf,
  throughJsonTool,
  type WireFormat,
  withSystem,
} from "./wire-format.ts";

interface Body {
  model?: string;
  system?: Content;
  messages: { role: string; content: Content }[];
  tools?: { name: string; input_schema: object }[];
  output_config?: { format?: { schema: object } };
  stream?: boolean;
}

const faults: Record<Fault, [status: number, type: string, message: string]> = {
  "rate-limit": [429, "rate_limit_error", "This request would exceed the rate limit for your organization."],
  overloaded: [529, "overloaded_error", "Overloaded"],
  "bad-key": [401, "authentication_error", "invalid x-api-key"],
  "no-quota": [400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API."],
  "unknown-model": [404, "not_found_error", "model: not found"],
  "too-long": [400, "invalid_request_error", "prompt is too long: 215000 tokens > 200000 maximum"],
};

const jsonToolOf = (body: Body): object | undefined =>
  body.tools?.find(({ name }) => name === "json")?.input_schema;
const event = (type: string, fields: object = {}): string => serverEvent({ type, ...fields }, type);

function stopReason({ finish, toolCalls }: Answer): string {
  if (finish === "stop") return toolCalls.length > 0 ? "tool_use" : "end_turn";
  return finish === "length" ? "max_tokens" : "refusal";
}

function messageOf(answer: Answer): { usage: object } {
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = answer.usage ?? noUsage;
  const usage = {
    input_tokens: inputTokens - cacheReadTokens - cacheWriteTokens,
    cache_read_input_tokens: cacheReadTokens,
    cache_creation_input_tokens: cacheWriteTokens,
    output_tokens: outputTokens,
  };
  const envelope = {
    id: "msg_1",
    type: "message",
    role: "assistant",
    model: answer.model,
    stop_sequence: null,
  };
  return { ...envelope, usage };
}

/** The Messages API, which Claude speaks on Vertex too. */
export const anthropicFormat: WireFormat<Body> = {
  read: (body, path) => ({
    model: body.model ?? /models\/([^:]+)/.exec(path)?.[1] ?? "",
    messages: withSystem(
      body.system,
      body.messages.map(({ role, content }) => ({ role, text: textOf(content) })),
    ),
    schema: body.output_config?.format?.schema ?? jsonToolOf(body) ?? null,
    stream: body.stream === true,
  }),

  whole(given, body) {
    const answer = throughJsonTool(given, jsonToolOf(body) !== undefined);
    const content = [
      ...(answer.text ? [{ type: "text", text: answer.text }] : []),
      ...answer.toolCalls.map((call) => ({
        type: "tool_use",
        id: call.id,
        name: call.name,
        input: JSON.parse(call.arguments),
      })),
    ];
    return { ...messageOf(answer), content, stop_reason: stopReason(answer) };
  },

  streamType: "text/event-stream",

  stream(given, body) {
    const answer = throughJsonTool(given, jsonToolOf(body) !== undefined);
    const { usage, ...message } = messageOf(answer);
    const textDeltas = piecesOf(answer.text).map((text) => ({ type: "text_delta", text }));
    const blocks = [
      ...(answer.text ? [{ start: { type: "text", text: "" }, deltas: textDeltas }] : []),
      ...answer.toolCalls.map((call) => ({
        start: { type: "tool_use", id: call.id, name: call.name, input: {} },
        deltas: [{ type: "input_json_delta", partial_json: call.arguments }],
      })),
    ];
    return {
      content: [
        event("message_start", {
          message: { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
        }),
        event("ping"),
        ...blocks.flatMap(({ start, deltas }, index) => [
          event("content_block_start", { index, content_block: start }),
          ...deltas.map((delta) => event("content_block_delta", { index, delta })),
          event("content_block_stop", { index }),
        ]),
      ],
      ending: [
        event("message_delta", { delta: { stop_reason: stopReason(answer), stop_sequence: null }, usage }),
        event("message_stop"),
      ],
    };
  },

  streamError: event("error", { error: { type: "overloaded_error", message: "Overloaded" } }),

  fault(fault, retryAfterSeconds) {
    const [status, type, message] = faults[fault];
    return {
      status,
      headers: retryAfterHeader(retryAfterSeconds),
      body: { type: "error", error: { type, message } },
    };
  },
};
