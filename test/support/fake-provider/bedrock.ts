import { crc32 } from "node:zlib";
import {
  type Answer,
  type Content,
  type Fault,
  noUsage,
  piecesOf,
  retryAfterHeader,
  textOf,
  throughJsonTool,
  type WireFormat,
  withSystem,
} from "./wire-format.ts";

interface Body {
  system?: Content;
  messages: { role: string; content: Content }[];
  toolConfig?: { tools: { toolSpec: { name: string; inputSchema: { json: object } } }[] };
  additionalModelRequestFields?: { output_config?: { format?: { schema: object } } };
}

const faults: Record<Fault, [status: number, type: string, message: string]> = {
  "rate-limit": [429, "ThrottlingException", "Too many requests, please wait before trying again."],
  overloaded: [503, "ServiceUnavailableException", "Bedrock is unable to process your request."],
  "bad-key": [403, "UnrecognizedClientException", "The security token included in the request is invalid."],
  "no-quota": [
    403,
    "AccessDeniedException",
    "You don't have access to the model with the specified model ID.",
  ],
  "unknown-model": [400, "ValidationException", "The provided model identifier is invalid."],
  "too-long": [400, "ValidationException", "Input is too long for requested model."],
};

const jsonToolOf = (body: Body): object | undefined =>
  body.toolConfig?.tools.find(({ toolSpec }) => toolSpec.name === "json")?.toolSpec.inputSchema.json;

function stopReason({ finish, toolCalls }: Answer): string {
  if (finish === "stop") return toolCalls.length > 0 ? "tool_use" : "end_turn";
  return finish === "length" ? "max_tokens" : "content_filtered";
}

function metadataOf(answer: Answer): object {
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = answer.usage ?? noUsage;
  const usage = {
    inputTokens: inputTokens - cacheReadTokens - cacheWriteTokens,
    outputTokens,
    totalTokens: inputTokens + outputTokens,
    cacheReadInputTokens: cacheReadTokens,
    cacheWriteInputTokens: cacheWriteTokens,
  };
  return { usage, metrics: { latencyMs: 1 } };
}

/** A frame of AWS's event stream: two lengths and their checksum, string headers, the payload, a checksum. */
function frame(name: string, payload: object, kind = "event"): Buffer {
  const uint32 = (value: number): Buffer => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const checked = (bytes: Buffer): Buffer => Buffer.concat([bytes, uint32(crc32(bytes))]);
  const fields = { ":message-type": kind, [`:${kind}-type`]: name, ":content-type": "application/json" };
  const headers = Buffer.concat(
    Object.entries(fields).flatMap(([key, value]) => [
      Buffer.of(key.length),
      Buffer.from(key),
      Buffer.of(7, 0, value.length),
      Buffer.from(value),
    ]),
  );
  const body = Buffer.from(JSON.stringify(payload));
  const prelude = checked(Buffer.concat([uint32(16 + headers.length + body.length), uint32(headers.length)]));
  return checked(Buffer.concat([prelude, headers, body]));
}

/** The Converse API. */
export const bedrockFormat: WireFormat<Body> = {
  read: (body, path) => ({
    model: decodeURIComponent(/model\/([^/]+)/.exec(path)?.[1] ?? ""),
    messages: withSystem(
      body.system,
      body.messages.map(({ role, content }) => ({ role, text: textOf(content) })),
    ),
    schema: body.additionalModelRequestFields?.output_config?.format?.schema ?? jsonToolOf(body) ?? null,
    stream: path.endsWith("-stream"),
  }),

  whole(given, body) {
    const answer = throughJsonTool(given, jsonToolOf(body) !== undefined);
    const content = [
      ...(answer.text ? [{ text: answer.text }] : []),
      ...answer.toolCalls.map((call) => ({
        toolUse: { toolUseId: call.id, name: call.name, input: JSON.parse(call.arguments) },
      })),
    ];
    return {
      output: { message: { role: "assistant", content } },
      stopReason: stopReason(answer),
      ...metadataOf(answer),
    };
  },

  streamType: "application/vnd.amazon.eventstream",

  stream(given, body) {
    const answer = throughJsonTool(given, jsonToolOf(body) !== undefined);
    return {
      content: [
        frame("messageStart", { role: "assistant" }),
        ...piecesOf(answer.text).map((text) =>
          frame("contentBlockDelta", { contentBlockIndex: 0, delta: { text } }),
        ),
        frame("contentBlockStop", { contentBlockIndex: 0 }),
        ...answer.toolCalls.flatMap(({ id, name, arguments: input }, index) => {
          const block = { contentBlockIndex: index + 1 };
          return [
            frame("contentBlockStart", { ...block, start: { toolUse: { toolUseId: id, name } } }),
            frame("contentBlockDelta", { ...block, delta: { toolUse: { input } } }),
            frame("contentBlockStop", block),
          ];
        }),
      ],
      ending: [
        frame("messageStop", { stopReason: stopReason(answer) }),
        frame("metadata", metadataOf(answer)),
      ],
    };
  },

  streamError: frame("serviceUnavailableException", { message: "Overloaded" }, "exception"),

  fault(fault, retryAfterSeconds) {
    const [status, type, message] = faults[fault];
    return {
      status,
      headers: { "x-amzn-errortype": type, ...retryAfterHeader(retryAfterSeconds) },
      body: { message },
    };
  },
};
