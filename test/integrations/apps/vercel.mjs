import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import * as ai from "ai";
import { Client } from "langsmith";
import { wrapAISDK } from "langsmith/experimental/vercel";
import { z } from "zod";
import { instructions, metadata, model, question, weather } from "./weather.mjs";

const provider = createOpenAICompatible({
  name: "openai",
  baseURL: process.env.OPENAI_BASE_URL,
  includeUsage: true,
});
const request = {
  model: provider(model),
  system: instructions,
  prompt: question,
  tools: { weather: ai.tool({ inputSchema: z.object({ city: z.string() }), execute: weather }) },
  stopWhen: ai.stepCountIs(2),
};

const [through] = process.argv.slice(2);
if (through === "langsmith") {
  const client = new Client();
  await wrapAISDK(ai, { client, metadata }).generateText(request);
  await client.awaitPendingTraceBatches();
} else {
  const { OTLPTraceExporter } = await (through === "protobuf"
    ? import("@opentelemetry/exporter-trace-otlp-proto")
    : import("@opentelemetry/exporter-trace-otlp-http"));
  const tracing = new NodeTracerProvider({
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
  });
  tracing.register();
  const traced = { ...request, experimental_telemetry: { isEnabled: true, metadata } };
  await (through === "protobuf" ? ai.streamText(traced).consumeStream() : ai.generateText(traced));
  await tracing.shutdown();
}
