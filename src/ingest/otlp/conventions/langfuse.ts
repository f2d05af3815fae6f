import { asObject } from "../../../lib/json.ts";
import { parseTime } from "../../../lib/time.ts";
import type { Attributes } from "../attributes.ts";
import { type Convention, entriesOf, kinds, usageOf } from "../reading.ts";

const observationTypes = kinds({
  llm: ["generation"],
  embedding: ["embedding"],
  tool: ["tool"],
  retriever: ["retriever"],
  chain: ["chain", "agent"],
});

const labels = ["environment", "release", "version"];

export const langfuse: Convention = ({ attributes, isRoot }, reading) => {
  // The SDKs copy a trace's name to each of its spans.
  if (isRoot) reading.name ??= attributes.text("langfuse.trace.name");
  reading.runType ??= attributes.oneOf("langfuse.observation.type", observationTypes);
  reading.inputs ??= attributes.json("langfuse.observation.input", "langfuse.trace.input");
  reading.outputs ??= attributes.json("langfuse.observation.output", "langfuse.trace.output");
  reading.model ??= attributes.text("langfuse.observation.model.name");
  reading.usage ??= readUsage(attributes);
  reading.threadId ??= attributes.text("langfuse.session.id");
  reading.userId ??= attributes.text("langfuse.user.id");
  reading.firstTokenTime ??=
    parseTime(attributes.text("langfuse.observation.completion_start_time")?.replaceAll('"', "")) ??
    undefined;
  if (attributes.rest.get("langfuse.observation.level") === "ERROR")
    reading.error ??= attributes.text("langfuse.observation.status_message") ?? "Error";

  reading.addTags(attributes.json("langfuse.trace.tags"));
  reading.addParameters(entriesOf(attributes.json("langfuse.observation.model.parameters"), "parameters"));
  for (const key of ["langfuse.observation.metadata", "langfuse.trace.metadata"]) {
    reading.addMetadata(entriesOf(attributes.json(key), "metadata"));
    reading.addMetadata(attributes.under(`${key}.`));
  }
  reading.addMetadata(
    attributes.under("langfuse.observation.prompt.").map(([key, value]) => [`prompt_${key}`, value]),
  );
  for (const label of labels) {
    const value = attributes.text(`langfuse.${label}`);
    if (value) reading.addMetadata([[label, value]]);
  }
};

/** Langfuse takes a provider's own block, or else buckets that do not overlap: `input` leaves out `input_cached_tokens`. */
function readUsage(attributes: Attributes): unknown {
  const tokens = asObject(attributes.json("langfuse.observation.usage_details"));
  const dollars = asObject(attributes.json("langfuse.observation.cost_details"));
  const costs = {
    inputCost: sumOf(dollars, /input/),
    outputCost: sumOf(dollars, /output/),
    totalCost: sumOf(dollars, /^total/) ?? sumOf(dollars, /./),
  };
  if ("prompt_tokens" in tokens || "promptTokens" in tokens || "input_tokens_details" in tokens)
    return { ...usageOf(costs), ...tokens };
  return usageOf({
    input: sumOf(tokens, /input/),
    output: sumOf(tokens, /output/),
    total: sumOf(tokens, /^total/),
    cacheRead: sumOf(tokens, /cached|cache_read/),
    cacheWrite: sumOf(tokens, /cache_(creation|write)/),
    reasoning: sumOf(tokens, /reasoning/),
    ...costs,
  });
}

function sumOf(buckets: Record<string, unknown>, names: RegExp): number | undefined {
  let sum: number | undefined;
  for (const [name, amount] of Object.entries(buckets))
    if (typeof amount === "number" && names.test(name)) sum = (sum ?? 0) + amount;
  return sum;
}
