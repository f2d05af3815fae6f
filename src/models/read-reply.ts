import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3FinishReason,
  LanguageModelV3ToolCall,
  LanguageModelV3Usage,
} from "@ai-sdk/provider";
import { ModelError } from "./model-error.ts";
import type { Usage } from "./prices.ts";
import type { ModelReply, ToolCall } from "./request.ts";

export type ReplyReader = (
  model: LanguageModelV3,
  options: LanguageModelV3CallOptions,
) => Promise<ModelReply>;

interface Ending {
  finishReason: LanguageModelV3FinishReason;
  usage: LanguageModelV3Usage;
}

/** A failure after the reply had begun, so the provider has probably charged for it. */
export class BrokenStream extends Error {}

export const readWhole: ReplyReader = async (model, options) => {
  const result = await model.doGenerate(options);
  const text = result.content.map((part) => (part.type === "text" ? part.text : "")).join("");
  const toolCalls = result.content.filter((part) => part.type === "tool-call").map(toToolCall);
  return finish({ text, toolCalls, model: result.response?.modelId || model.modelId }, result);
};

export function readStream(onText: (text: string) => void): ReplyReader {
  return async (model, options) => {
    const { stream } = await model.doStream(options);
    const reply = { text: "", toolCalls: [] as ToolCall[], model: model.modelId };
    let ending: Ending | undefined;
    try {
      for await (const part of stream) {
        if (part.type === "error") throw part.error;
        if (part.type === "response-metadata") reply.model = part.modelId || reply.model;
        if (part.type === "tool-call") reply.toolCalls.push(toToolCall(part));
        if (part.type === "finish") ending = part;
        if (part.type === "text-delta" && part.delta) {
          reply.text += part.delta;
          onText(part.delta);
        }
      }
    } catch (cause) {
      throw new BrokenStream("The reply broke off", { cause });
    }
    if (!ending?.finishReason.raw) throw new BrokenStream("The reply broke off", { cause: "it ended early" });
    return finish(reply, ending);
  };
}

function finish(
  content: Omit<ModelReply, "finishReason" | "usage">,
  { finishReason, usage }: Ending,
): ModelReply {
  const { unified, raw } = finishReason;
  const reply: ModelReply = {
    ...content,
    finishReason: unified === "content-filter" || unified === "error" ? "other" : unified,
    usage: toUsage(usage),
  };
  if (unified !== "content-filter") return reply;
  const why = raw && raw !== "stop" ? ` (${raw})` : "";
  throw new ModelError("request", `The model refused this content${why}.`, { mayBeBilled: true, reply });
}

function toToolCall({ toolCallId, toolName, input }: LanguageModelV3ToolCall): ToolCall {
  return { id: toolCallId, name: toolName, arguments: input };
}

function toUsage({ inputTokens, outputTokens, raw }: LanguageModelV3Usage): Usage | null {
  // No request is free of input, so a zero means that the server does not count.
  if (!inputTokens.total) return null;
  // The SDK's compatible model leaves out OpenAI's count of cache writes.
  const details = raw?.prompt_tokens_details as { cache_write_tokens?: unknown } | null | undefined;
  return {
    inputTokens: inputTokens.total,
    outputTokens: outputTokens.total ?? 0,
    cacheReadTokens: inputTokens.cacheRead ?? 0,
    cacheWriteTokens: inputTokens.cacheWrite ?? (Number(details?.cache_write_tokens) || 0),
  };
}
