/** Reads token usage in each sender's convention into ours: input includes cached, output includes reasoning. */
import { asObject, isJsonObject, type JsonObject } from "../lib/json.ts";

export interface Usage {
  /** Where it was found. Of two reports, the higher is kept. */
  rank: number;
  input?: number;
  output?: number;
  total?: number;
  cacheRead?: number;
  cacheWrite?: number;
  reasoning?: number;
  /** Dollars, if the sender priced the call itself. */
  inputCost?: number;
  outputCost?: number;
  totalCost?: number;
  /** A count was given and cannot be read, so a price for the rest would be too low. */
  isGarbled?: true;
  /** The model that the reply names. */
  model?: string;
}

/** A provider's own block counts on model calls only: other runs pass whole replies along. */
export const usageRanks = { providerReply: 1, outputs: 2, metadata: 3 };

/** Python's decimals, and some gateways' counts, arrive as text. */
function amount(value: unknown, most: number): number | undefined {
  const number = typeof value === "string" && value.trim() !== "" ? Number(value) : value;
  return typeof number === "number" && number >= 0 && number < most ? number : undefined;
}

const dollars = (value: unknown): number | undefined => amount(value, 1e5);
const tokens = (value: unknown): number | undefined =>
  amount(value, 1e11) === undefined ? undefined : Math.round(Number(value));

export function usageInMetadata(metadata: JsonObject): Usage | null {
  return readUsage(metadata.usage_metadata, usageRanks.metadata);
}

export function usageInOutputs(outputs: unknown): Usage | null {
  if (!isJsonObject(outputs)) return null;
  const summary = asObject(outputs.llm_output ?? outputs.llmOutput);
  // Older Python SDKs file a provider's reply under `output`.
  const reply = "usage" in asObject(outputs.output) ? { ...asObject(outputs.output), ...outputs } : outputs;
  const usage =
    readUsage(outputs.usage_metadata, usageRanks.outputs) ??
    readUsage(langChainMessage(outputs).usage_metadata, usageRanks.outputs) ??
    readUsage(
      reply.usage ?? outputs.usageMetadata ?? summary.token_usage ?? summary.tokenUsage,
      usageRanks.providerReply,
    );
  const model = reply.model ?? summary.model_name;
  if (usage && typeof model === "string") usage.model = model.slice(0, 200);
  return usage;
}

/** Each of a call's several generations repeats the usage of the whole call. */
function langChainMessage({ generations }: JsonObject): JsonObject {
  const first = Array.isArray(generations) ? generations.flat()[0] : undefined;
  const message = asObject(asObject(first).message);
  return asObject(message.kwargs ?? message);
}

function readUsage(block: unknown, rank: number): Usage | null {
  if (!isJsonObject(block)) return null;
  const inputDetails = asObject(
    block.input_token_details ?? block.prompt_tokens_details ?? block.input_tokens_details,
  );
  const outputDetails = asObject(
    block.output_token_details ?? block.completion_tokens_details ?? block.output_tokens_details,
  );
  const input = block.input_tokens ?? block.prompt_tokens ?? block.promptTokens ?? block.promptTokenCount;
  const output =
    block.output_tokens ?? block.completion_tokens ?? block.completionTokens ?? block.candidatesTokenCount;
  const usage: Usage = {
    rank,
    input: tokens(input),
    output: tokens(output),
    total: tokens(block.total_tokens ?? block.totalTokens ?? block.totalTokenCount),
    cacheRead: tokens(
      inputDetails.cache_read ??
        inputDetails.cached_tokens ??
        block.cache_read_input_tokens ??
        block.cachedContentTokenCount,
    ),
    cacheWrite: tokens(inputDetails.cache_creation ?? block.cache_creation_input_tokens),
    reasoning: tokens(outputDetails.reasoning ?? outputDetails.reasoning_tokens ?? block.thoughtsTokenCount),
    inputCost: dollars(block.input_cost),
    outputCost: dollars(block.output_cost),
    totalCost: dollars(block.total_cost),
  };
  if ([input, output].some((count) => count != null && tokens(count) === undefined)) usage.isGarbled = true;

  const cached = (usage.cacheRead ?? 0) + (usage.cacheWrite ?? 0);
  // Anthropic leaves cached tokens out of the input. So does anyone whose figures add up in no other way.
  const isAnthropic =
    "input_tokens" in block &&
    !("input_token_details" in block) &&
    ("cache_read_input_tokens" in block || "cache_creation_input_tokens" in block);
  const isApart = (given: number): boolean =>
    cached > given ||
    (!("thoughtsTokenCount" in block) && usage.total === given + cached + (usage.output ?? 0));
  if (usage.input !== undefined && (isAnthropic || isApart(usage.input))) usage.input += cached;
  // Gemini leaves thinking out of the output.
  if ("thoughtsTokenCount" in block) usage.output = (usage.output ?? 0) + (usage.reasoning ?? 0);
  if (usage.input !== undefined || usage.output !== undefined) {
    usage.total = Math.max(usage.total ?? 0, (usage.input ?? 0) + (usage.output ?? 0));
  }
  return (usage.total ?? usage.totalCost ?? usage.inputCost ?? usage.outputCost) === undefined ? null : usage;
}
