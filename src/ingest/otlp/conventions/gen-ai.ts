/** OpenTelemetry's own convention, in each of the forms that it has had. */
import { asList, isJsonObject, type JsonObject, parsedIfJson } from "../../../lib/json.ts";
import { second } from "../../../lib/time.ts";
import { Attributes } from "../attributes.ts";
import { type Convention, chat, kinds, type Reading, type SpanEvent, usageOf } from "../reading.ts";

type Exchange = Pick<Reading, "inputs" | "outputs">;

const operations = kinds({
  llm: ["chat", "text_completion", "generate_content", "completion"],
  embedding: ["embeddings", "embedding"],
  tool: ["execute_tool"],
  retriever: ["retrieval"],
  chain: ["invoke_agent", "create_agent", "invoke_workflow"],
});

export const genAi: Convention = ({ attributes, events, startTime }, reading) => {
  reading.runType ??= attributes.oneOf("gen_ai.operation.name", operations);
  readExchange(attributes, reading);
  const told = exchangeInEvents(events);
  reading.inputs ??= told.inputs;
  reading.outputs ??= told.outputs;
  reading.tools ??= attributes.json("gen_ai.tool.definitions");
  reading.provider ??= attributes.text("gen_ai.provider.name", "gen_ai.system");
  reading.model ??= attributes.text("gen_ai.response.model", "gen_ai.request.model");
  reading.threadId ??= attributes.text("gen_ai.conversation.id", "session.id");
  reading.userId ??= attributes.text("user.id", "enduser.id");
  reading.addParameters(attributes.under("gen_ai.request."));
  const wait = attributes.number("gen_ai.response.time_to_first_chunk");
  if (wait !== undefined) reading.firstTokenTime ??= startTime + Math.round(wait * second);
  reading.usage ??= usageOf({
    input: attributes.number("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"),
    output: attributes.number("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"),
    total: attributes.number("gen_ai.usage.total_tokens", "llm.usage.total_tokens"),
    cacheRead: attributes.number(
      "gen_ai.usage.cache_read.input_tokens",
      "gen_ai.usage.cache_read_input_tokens",
      "gen_ai.usage.input_tokens.cached",
    ),
    cacheWrite: attributes.number(
      "gen_ai.usage.cache_creation.input_tokens",
      "gen_ai.usage.cache_creation_input_tokens",
      "gen_ai.usage.cache_write_input_tokens",
    ),
    reasoning: attributes.number("gen_ai.usage.reasoning.output_tokens", "gen_ai.usage.reasoning_tokens"),
    totalCost: attributes.number("gen_ai.usage.cost"),
  });
};

function readExchange(attributes: Attributes, exchange: Exchange): void {
  exchange.inputs ??=
    chat([...readInstructions(attributes), ...asList(attributes.json("gen_ai.input.messages"))]) ??
    chat(attributes.list("gen_ai.prompt.")?.map((message) => readFlatMessage(message, "user"))) ??
    attributes.json("gen_ai.prompt", "gen_ai.tool.call.arguments");
  exchange.outputs ??=
    chat(asList(attributes.json("gen_ai.output.messages"))) ??
    chat(attributes.list("gen_ai.completion.")?.map((message) => readFlatMessage(message, "assistant"))) ??
    attributes.json("gen_ai.completion", "gen_ai.tool.call.result");
}

function readInstructions(attributes: Attributes): JsonObject[] {
  const parts = attributes.json("gen_ai.system_instructions");
  return parts ? [{ role: "system", parts: asList(parts) }] : [];
}

/** A list of content blocks is sent as JSON text. So is a model's answer in JSON, which must stay text. */
function blocksOrText(content: unknown): unknown {
  const blocks = typeof content === "string" && content.startsWith("[") ? parsedIfJson(content) : undefined;
  const isBlock = (block: unknown): boolean => isJsonObject(block) && ("type" in block || "text" in block);
  return Array.isArray(blocks) && blocks.length > 0 && blocks.every(isBlock) ? blocks : (content ?? null);
}

function readFlatMessage(message: Attributes, role: string): JsonObject {
  const toolCalls = message.list("tool_calls.")?.map((call) => call.toObject("function."));
  const fields = message.toObject("message.");
  return { role, tool_calls: toolCalls, ...fields, content: blocksOrText(fields.content) };
}

const messageEvent = /^gen_ai\.(system|user|assistant|tool)\.message$/;

/** The conversation in a span's events or log records: one for each message, or one that holds them all. */
export function exchangeInEvents(events: SpanEvent[]): Exchange {
  const exchange: Exchange = {};
  const [asked, answered]: [JsonObject[], JsonObject[]] = [[], []];
  for (const { name, attributes, body } of events) {
    const given = parsedIfJson(body ?? attributes["gen_ai.event.content"]);
    const fields = isJsonObject(given) ? given : { content: given, ...attributes };
    const role = messageEvent.exec(name)?.[1];
    if (role) asked.push(readEventMessage(fields, role));
    else if (name === "gen_ai.choice") answered.push(readChoice(fields));
    else readExchange(new Attributes(new Map(Object.entries({ ...attributes, ...fields }))), exchange);
  }
  return { inputs: exchange.inputs ?? chat(asked), outputs: exchange.outputs ?? chat(answered) };
}

function readEventMessage({ role, content, id, tool_calls }: JsonObject, impliedRole: string): JsonObject {
  return {
    role: role ?? impliedRole,
    content: blocksOrText(content),
    tool_calls: parsedIfJson(tool_calls),
    tool_call_id: impliedRole === "tool" ? id : undefined,
  };
}

function readChoice(choice: JsonObject): JsonObject {
  const message = parsedIfJson(choice.message);
  const fields = isJsonObject(message) ? message : { content: choice.message ?? choice.content };
  return { ...readEventMessage({ ...choice, ...fields }, "assistant"), finish_reason: choice.finish_reason };
}
