import {
  type Answer,
  type Content,
  type Fault,
  piecesOf,
  retryAfterHeader,
  serverEvent,
  textOf,
  type WireFormat,
} from "./wire-format.ts";

interface Body {
  model: string;
  messages: { role: string; content: Content }[];
  response_format?: { json_schema?: { schema: object } };
  stream?: boolean;
  stream_options?: { include_usage?: boolean };
}

const faults: Record<Fault, [status: number, type: string, code: string | null, message: string]> = {
  "rate-limit": [429, "requests", "rate_limit_exceeded", "Rate limit reached on requests per min (RPM)."],
  overloaded: [503, "server_error", null, "The engine is currently overloaded, please try again later."],
  "bad-key": [401, "invalid_request_error", "invalid_api_key", "Incorrect API key provided:"],
  "no-quota": [429, "insufficient_quota", "insufficient_quota", "You exceeded your current quota."],
  "unknown-model": [404, "invalid_request_error", "model_not_found", "The model does not exist."],
  "too-long": [
    400,
    "invalid_request_error",
    "context_length_exceeded",
    "Please reduce the length of the messages.",
  ],
};

const envelope = ({ model }: Answer, object: string): object => ({
  id: "chatcmpl-1",
  object,
  created: 1772359200,
  model,
});

function finishReason({ finish, toolCalls }: Answer): string {
  if (finish === "length") return finish;
  return toolCalls.length > 0 ? "tool_calls" : "stop";
}

function usageOf({ usage }: Answer): object | undefined {
  if (!usage) return undefined;
  return {
    prompt_tokens: usage.inputTokens,
    completion_tokens: usage.outputTokens,
    total_tokens: usage.inputTokens + usage.outputTokens,
    prompt_tokens_details: {
      cached_tokens: usage.cacheReadTokens,
      cache_write_tokens: usage.cacheWriteTokens,
    },
  };
}

const said = ({ finish }: Answer, text: string): object =>
  finish === "refusal" ? { content: null, refusal: text } : { content: text };

const toolCallsOf = ({ toolCalls }: Answer): object[] =>
  toolCalls.map(({ id, ...call }, index) => ({ index, id, type: "function", function: call }));

/** Chat Completions, which Azure speaks too. */
export const openAiFormat: WireFormat<Body> = {
  read: (body) => ({
    model: body.model,
    messages: body.messages.map(({ role, content }) => ({ role, text: textOf(content) })),
    schema: body.response_format?.json_schema?.schema ?? null,
    stream: body.stream === true,
  }),

  whole(answer) {
    const tools = answer.toolCalls.length > 0 && { tool_calls: toolCallsOf(answer) };
    const message = { role: "assistant", ...said(answer, answer.text), ...tools };
    const choices = [{ index: 0, message, finish_reason: finishReason(answer) }];
    return { ...envelope(answer, "chat.completion"), choices, usage: usageOf(answer) };
  },

  streamType: "text/event-stream",

  stream(answer, body) {
    const chunk = (fields: object): string =>
      serverEvent({ ...envelope(answer, "chat.completion.chunk"), ...fields });
    const delta = (change: object, reason: string | null = null): string =>
      chunk({ choices: [{ index: 0, delta: change, finish_reason: reason }] });
    const usage = body.stream_options?.include_usage ? [chunk({ choices: [], usage: usageOf(answer) })] : [];
    return {
      content: [
        delta({ role: "assistant", content: "" }),
        ...piecesOf(answer.text).map((piece) => delta(said(answer, piece))),
        ...toolCallsOf(answer).map((call) => delta({ tool_calls: [call] })),
      ],
      ending: [delta({}, finishReason(answer)), ...usage, "data: [DONE]\n\n"],
    };
  },

  streamError: serverEvent({
    error: { message: "Overloaded", type: "server_error", param: null, code: null },
  }),

  fault(fault, retryAfterSeconds, { headers }) {
    const [status, type, code, text] = faults[fault];
    // OpenAI masks the middle of the key that it quotes. Some compatible servers do not.
    const message = fault === "bad-key" ? `${text} ${headers.authorization ?? headers["api-key"]}` : text;
    return {
      status,
      headers: retryAfterHeader(retryAfterSeconds),
      body: { error: { message, type, param: null, code } },
    };
  },
};
