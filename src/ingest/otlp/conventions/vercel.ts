import { asList, asObject, isJsonObject, parsedIfJson } from "../../../lib/json.ts";
import type { Attributes } from "../attributes.ts";
import { type Convention, chat, usageOf } from "../reading.ts";

/** The Vercel AI SDK's `ai.*` attributes. */
export const vercel: Convention = ({ attributes, events }, reading) => {
  const operation = attributes.text("ai.operationId");
  if (!operation) return;
  reading.threadId ??= attributes.text("ai.telemetry.metadata.sessionId", "ai.telemetry.metadata.threadId");
  reading.addTags(attributes.json("ai.telemetry.metadata.tags"));
  reading.addMetadata(attributes.under("ai.telemetry.metadata."));
  reading.addParameters(attributes.under("ai.settings."));

  if (operation === "ai.toolCall") {
    reading.runType ??= "tool";
    reading.name ??= attributes.text("ai.toolCall.name");
    reading.inputs ??= attributes.json("ai.toolCall.args");
    reading.outputs ??= decoded(attributes.json("ai.toolCall.result"));
    return;
  }
  // Only the inner spans are calls to a model. The outer ones repeat their usage.
  const isCall = /\.do(Generate|Stream|Embed)$/.test(operation);
  reading.inputs ??= readPrompt(attributes) ?? decoded(attributes.json("ai.value", "ai.values"));
  reading.outputs ??= readReply(attributes, isCall);
  reading.tools ??= decoded(attributes.json("ai.prompt.tools"));

  if (!isCall) {
    reading.runType ??= "chain";
    return;
  }
  reading.runType ??= operation.endsWith("Embed") ? "embedding" : "llm";
  reading.provider ??= attributes.text("ai.model.provider");
  reading.model ??= attributes.text("ai.response.model", "ai.model.id");
  reading.firstTokenTime ??= events.find(({ name }) => name === "ai.stream.firstChunk")?.time;
  reading.usage ??= usageOf({
    input: attributes.number("ai.usage.inputTokens", "ai.usage.promptTokens", "ai.usage.tokens"),
    output: attributes.number("ai.usage.outputTokens", "ai.usage.completionTokens"),
    total: attributes.number("ai.usage.totalTokens"),
    cacheRead: attributes.number("ai.usage.inputTokenDetails.cacheReadTokens", "ai.usage.cachedInputTokens"),
    cacheWrite: attributes.number("ai.usage.inputTokenDetails.cacheWriteTokens"),
    reasoning: attributes.number("ai.usage.outputTokenDetails.reasoningTokens", "ai.usage.reasoningTokens"),
  });
};

/** The SDK writes even a plain string as JSON, and a list as a list of JSON texts. */
function decoded(value: unknown): unknown {
  const one = (item: unknown): unknown =>
    typeof item === "string" && item.startsWith('"')
      ? asList(parsedIfJson(`[${item}]`))[0]
      : parsedIfJson(item);
  return Array.isArray(value) ? value.map(one) : one(value);
}

function readPrompt(attributes: Attributes): unknown {
  const given = attributes.json("ai.prompt.messages", "ai.prompt");
  if (!isJsonObject(given)) return Array.isArray(given) ? chat(given) : given;
  const inRole = (role: string, content: unknown): unknown[] =>
    typeof content === "string" ? [{ role, content }] : asList(content);
  return (
    chat([...inRole("system", given.system), ...inRole("user", given.messages ?? given.prompt)]) ?? given
  );
}

function readReply(attributes: Attributes, isCall: boolean): unknown {
  const reasoning = attributes.text("ai.response.reasoning");
  const text = attributes.text("ai.response.text", ...(isCall ? ["ai.response.object"] : []));
  const content = [
    ...(reasoning ? [{ type: "reasoning", text: reasoning }] : []),
    ...(text ? [{ type: "text", text }] : []),
    ...asList(attributes.json("ai.response.toolCalls")).map((call) => ({
      ...asObject(call),
      type: "tool-call",
    })),
  ];
  if (content.length > 0) return chat([{ role: "assistant", content }]);
  return decoded(attributes.json("ai.response.object", "ai.embedding", "ai.embeddings"));
}
