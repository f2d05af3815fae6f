import { LangfuseSpanProcessor } from "@langfuse/otel";
import { observe, propagateAttributes, startActiveObservation, startObservation } from "@langfuse/tracing";
import { NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import OpenAI from "openai";
import { ask, metadata, weather } from "./weather.mjs";

const tracing = new NodeTracerProvider({ spanProcessors: [new LangfuseSpanProcessor()] });
tracing.register();

async function create(request) {
  const generation = startObservation(
    "chat",
    { model: request.model, input: request },
    { asType: "generation" },
  );
  const { choices, usage } = await new OpenAI().chat.completions.create(request);
  const cached = usage.prompt_tokens_details.cached_tokens;
  const usageDetails = {
    input: usage.prompt_tokens - cached,
    input_cached_tokens: cached,
    output: usage.completion_tokens,
  };
  generation.update({ output: choices[0].message, usageDetails }).end();
  return { choices };
}

await propagateAttributes({ sessionId: metadata.thread_id, userId: metadata.user_id }, () =>
  startActiveObservation("agent", () =>
    ask({ chat: { completions: { create } } }, observe(weather, { asType: "tool" }), { streams: false }),
  ),
);
await tracing.shutdown();
