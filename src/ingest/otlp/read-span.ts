/** Turns a span's attributes, in whichever conventions they follow, into a run's payloads. */
import { asText, isJsonObject, type JsonObject } from "../../lib/json.ts";
import type { RunType } from "../../runs/tables.ts";
import { genAi } from "./conventions/gen-ai.ts";
import { langfuse } from "./conventions/langfuse.ts";
import { langsmith } from "./conventions/langsmith.ts";
import { openInference } from "./conventions/openinference.ts";
import { openLlmetry } from "./conventions/openllmetry.ts";
import { vercel } from "./conventions/vercel.ts";
import type { Origin } from "./origins.ts";
import { chat, type Reading, type Span } from "./reading.ts";

/** Where two speak of the same thing, the earlier wins. A user's own choices are most likely in the first. */
const conventions = [langsmith, langfuse, vercel, openInference, openLlmetry, genAi];

/** Fills in the reading, and returns the type of the run. */
export function readSpan(span: Span, reading: Reading): RunType {
  for (const convention of conventions) convention(span, reading);
  const runType = reading.runType ?? (reading.model ? "llm" : "chain");
  if (runType === "llm") {
    if (typeof reading.inputs === "string")
      reading.inputs = chat([{ role: "user", content: reading.inputs }]);
    if (typeof reading.outputs === "string")
      reading.outputs = chat([{ role: "assistant", content: reading.outputs }]);
  }
  return runType;
}

/** A run's inputs and outputs are objects. */
export function asFields(value: unknown, key: "input" | "output"): JsonObject | undefined {
  return value == null || isJsonObject(value) ? (value ?? undefined) : { [key]: value };
}

/** Tools are listed beside the messages or, where those come as log records, among the parameters. */
export function inputsOf({ inputs, tools, parameters }: Reading): JsonObject | undefined {
  const fields = asFields(inputs, "input");
  if (tools === undefined) return fields;
  if (fields?.messages) return { tools, ...fields };
  parameters.set("tools", tools);
  return fields;
}

/**
 * What instrumentation says of a single call: ids, timings, second copies of the messages. As metadata it would
 * be indexed, and no two spans could share their labels.
 */
const callDetail =
  /^(gen_ai\.(?!agent\.)|ai\.(?!telemetry\.)|llm\.|embedding\.|reranker\.|tool\.|(in|out)put\.(value|mime_type)$|lang(smith|fuse)\.|traceloop\.entity\.|(operation|resource)\.name$)/;

/** The attributes that no convention took are kept: as metadata, or else under `attributes`. */
export function extraOf({ attributes }: Span, reading: Reading, { labels, runtime }: Origin): JsonObject {
  const { metadata, parameters } = reading;
  const details: [string, unknown][] = [];
  for (const entry of attributes.rest) {
    if (callDetail.test(entry[0]) || metadata.has(entry[0])) details.push(entry);
    else metadata.set(...entry);
  }
  const known = {
    ls_provider: reading.provider,
    ls_model_name: reading.model,
    thread_id: reading.threadId,
    user_id: reading.userId,
    usage_metadata: reading.usage,
  };
  reading.addMetadata(Object.entries(known).filter(([, value]) => value !== undefined));
  reading.addMetadata(labels);
  return {
    metadata: Object.fromEntries(metadata),
    runtime,
    invocation_params: parameters.size > 0 ? Object.fromEntries(parameters) : undefined,
    attributes: details.length > 0 ? Object.fromEntries(details) : undefined,
  };
}

/** An exception that was recorded on a span whose status is OK was handled, and is no failure. */
export function errorOf({ events }: Span, { code, message }: JsonObject): string | undefined {
  if (code === 1 || code === "STATUS_CODE_OK") return undefined;
  const exception = events.findLast(({ name }) => name === "exception")?.attributes;
  if (!exception)
    return code === 2 || code === "STATUS_CODE_ERROR" ? (asText(message) ?? "Error") : undefined;
  const headline = [exception["exception.type"], exception["exception.message"]].filter(asText).join(": ");
  const stack = asText(exception["exception.stacktrace"]);
  if (stack?.startsWith(headline)) return stack;
  return [headline || (asText(message) ?? "Error"), stack].filter(asText).join("\n\n");
}
