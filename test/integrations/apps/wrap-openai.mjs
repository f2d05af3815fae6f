import { Client } from "langsmith";
import { traceable } from "langsmith/traceable";
import { wrapOpenAI } from "langsmith/wrappers";
import OpenAI from "openai";
import { ask, metadata, weather } from "./weather.mjs";

const otel =
  process.env.LANGSMITH_OTEL_ENABLED && (await import("langsmith/experimental/otel/setup")).initializeOTEL();
const client = new Client();
const tool = traceable(weather, { name: "weather", run_type: "tool" });
// Over OpenTelemetry the SDK makes no span for a streamed call, and writes the call over its parent.
await traceable(() => ask(wrapOpenAI(new OpenAI()), tool, { streams: !otel }), {
  name: "agent",
  metadata,
  client,
})();
await client.awaitPendingTraceBatches();
await otel?.DEFAULT_LANGSMITH_SPAN_PROCESSOR.shutdown();
