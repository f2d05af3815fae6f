import type { JsonObject } from "../../../lib/json.ts";
import type { Attributes } from "../attributes.ts";
import { type Convention, chat, entriesOf, kinds, usageOf } from "../reading.ts";

const spanKinds = kinds({
  llm: ["llm"],
  embedding: ["embedding"],
  tool: ["tool"],
  retriever: ["retriever", "reranker"],
  prompt: ["prompt"],
  chain: ["chain", "agent"],
});

export const openInference: Convention = ({ attributes }, reading) => {
  reading.runType ??= attributes.oneOf("openinference.span.kind", spanKinds);
  reading.name ??= attributes.text("tool.name");
  reading.inputs ??=
    chat(attributes.list("llm.input_messages.")?.map(readMessage)) ?? attributes.json("input.value");
  reading.outputs ??=
    chat(attributes.list("llm.output_messages.")?.map(readMessage)) ??
    readDocuments(attributes) ??
    attributes.json("output.value");
  reading.tools ??= attributes
    .list("llm.tools.")
    ?.map((tool) => tool.json("tool.json_schema") ?? tool.toObject());
  reading.provider ??= attributes.text("llm.provider", "llm.system");
  reading.model ??= attributes.text("llm.model_name", "embedding.model_name");
  reading.usage ??= usageOf({
    input: attributes.number("llm.token_count.prompt"),
    output: attributes.number("llm.token_count.completion"),
    total: attributes.number("llm.token_count.total"),
    cacheRead: attributes.number("llm.token_count.prompt_details.cache_read"),
    cacheWrite: attributes.number("llm.token_count.prompt_details.cache_write"),
    reasoning: attributes.number("llm.token_count.completion_details.reasoning"),
    inputCost: attributes.number("llm.cost.prompt"),
    outputCost: attributes.number("llm.cost.completion"),
    totalCost: attributes.number("llm.cost.total"),
  });
  reading.addTags(attributes.json("tag.tags"));
  reading.addMetadata(entriesOf(attributes.json("metadata"), "metadata"));
  reading.addParameters(entriesOf(attributes.json("llm.invocation_parameters"), "parameters"));
};

/** In OpenAI's shape. */
function readMessage(message: Attributes): JsonObject {
  const content = message.list("message.contents.")?.map((part) => {
    const url = part.text("message_content.image.image.url");
    return url
      ? { type: "image_url", image_url: { url } }
      : { type: "text", ...part.toObject("message_content.") };
  });
  const toolCalls = message.list("message.tool_calls.")?.map((call) => ({
    id: call.text("tool_call.id"),
    type: "function",
    function: call.toObject("tool_call.function."),
  }));
  const name = message.text("message.function_call_name");
  const functionCall = name && { name, arguments: message.text("message.function_call_arguments_json") };
  const fields = message.toObject("message.");
  return {
    ...fields,
    content: content ?? fields.content ?? null,
    tool_calls: toolCalls,
    function_call: functionCall,
  };
}

/** In LangChain's shape. */
function readDocuments(attributes: Attributes): JsonObject | undefined {
  const documents = attributes.list("retrieval.documents.")?.map((document) => ({
    page_content: document.text("document.content"),
    metadata: document.json("document.metadata"),
    ...document.toObject("document."),
  }));
  return documents && { documents };
}
