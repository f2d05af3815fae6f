/** Whatever is sent, the reply is a result or a 4xx, and what was accepted can be read back. */
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { logsAsJson, makeSpan, tracesAsJson, tracesAsProtobuf } from "../support/otlp.ts";
import { makeRun, multipart } from "../support/runs.ts";
import { databases, useServer } from "../support/server.ts";

const awkward = fc.constantFrom(
  "",
  "\0",
  "\ud83d",
  "__proto__",
  "constructor",
  "[",
  '{"a":NaN}',
  "[null]",
  "-1",
  "1e999",
  "9".repeat(30),
  "x".repeat(3000),
  1e300,
  -1,
  0.5,
  2 ** 53,
  { toString: 1 },
  [[]],
  [null],
);
const key = fc.constantFrom(
  "role",
  "content",
  "parts",
  "message",
  "messages",
  "name",
  "time",
  "metadata",
  "usage_metadata",
  "input_tokens",
  "input",
  "total",
  "prompt_tokens",
  "ls_model_name",
  "thread_id",
  "toString",
  "values",
  "low",
  "high",
);
const junk = fc.oneof(
  awkward,
  fc.anything({ key, values: [awkward, fc.jsonValue({ maxDepth: 0 })], maxDepth: 3, maxKeys: 3 }),
);

/** The value with some of its members, at any depth, replaced by junk. */
function spoiled(value) {
  const pathsIn = (item) =>
    typeof item === "object" && item
      ? Object.keys(item).flatMap((key) => [[key], ...pathsIn(item[key]).map((path) => [key, ...path])])
      : [];
  const replace = (item, [key, ...rest], replacement) =>
    key === undefined
      ? replacement
      : Object.assign(Array.isArray(item) ? [] : {}, item, {
          [key]: replace(item?.[key], rest, replacement),
        });
  return fc
    .array(fc.tuple(fc.constantFrom(...pathsIn(value)), junk), { minLength: 1, maxLength: 2 })
    .map((changes) => changes.reduce((item, [path, replacement]) => replace(item, path, replacement), value));
}

/** The bytes with a few changed, and perhaps cut short. */
const damaged = (bytes) =>
  fc
    .tuple(
      fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.nat(255)), { maxLength: 3 }),
      fc.option(fc.nat(bytes.length), { freq: 2 }),
    )
    .map(([changes, length]) =>
      Object.assign(Buffer.from(bytes), Object.fromEntries(changes)).subarray(0, length ?? bytes.length),
    );

const attributeNames = `
  gen_ai.input.messages gen_ai.output.messages gen_ai.system_instructions gen_ai.prompt gen_ai.prompt.0.content
  gen_ai.completion.0.tool_calls.0.name gen_ai.request.model gen_ai.system gen_ai.usage.input_tokens gen_ai.usage.cost
  gen_ai.usage.cache_read.input_tokens gen_ai.response.time_to_first_chunk gen_ai.tool.definitions gen_ai.event.content
  ai.operationId ai.prompt ai.prompt.tools ai.response.toolCalls ai.values ai.telemetry.metadata.tags input.value metadata
  llm.input_messages.0.message.contents.0.x llm.invocation_parameters llm.tools.0.tool.json_schema tag.tags session.id
  retrieval.documents.0.document.metadata langfuse.observation.usage_details langfuse.observation.cost_details
  langfuse.observation.completion_start_time langfuse.trace.metadata langsmith.span.tags langsmith.usage_metadata
  langsmith.trace.name langsmith.metadata.user_id exception.message exception.stacktrace content message`
  .trim()
  .split(/\s+/);
const attributes = fc.dictionary(
  fc.constantFrom(...attributeNames),
  fc
    .oneof(
      awkward,
      junk.map((value) => JSON.stringify(value)),
    )
    .filter((value) => !/null/.test(typeof value === "object" && JSON.stringify(value))),
  { maxKeys: 12 },
);
const eventName = fc.constantFrom(
  "exception",
  "gen_ai.user.message",
  "gen_ai.choice",
  "gen_ai.content.prompt",
);
const hex = (length) =>
  fc.uint8Array({ minLength: length, maxLength: length }).map((bytes) => Buffer.from(bytes).toString("hex"));

const times = { startTimeUnixNano: "1772359200000000000", endTimeUnixNano: "1772359201000000000" };
const usage = {
  "gen_ai.request.model": "gpt-4o-mini",
  "gen_ai.usage.input_tokens": 7,
  list: [0.5, true],
  "langsmith.span.kind": "llm",
};
const span = makeSpan({
  ...times,
  traceId: "ab".repeat(16),
  spanId: "cd".repeat(8),
  parentSpanId: "ef".repeat(8),
  attributes: usage,
  events: [{ name: "exception", timeUnixNano: "1", attributes: usage }],
  status: { code: 2 },
});
const [logs, json] = logsAsJson(span, [
  { eventName: "gen_ai.user.message", timeUnixNano: "1", body: { content: "hi" } },
]);
const [protobuf, binary] = tracesAsProtobuf([span]);

const id = "019c5e97-dbf1-7013-ac8c-c100c254d28e";
const run = makeRun({
  id,
  run_type: "llm",
  start_time: "2026-03-01T10:00:00",
  end_time: 1772359201000,
  dotted_order: `20260301T100000000000Z${id}`,
  parent_run_id: null,
  session_name: "default",
  tags: ["a"],
  error: "Refused",
  events: [{ name: "new_token", time: "2026-03-01T10:00:00.5" }],
  extra: {
    metadata: {
      ls_model_name: "gpt-4o-mini",
      thread_id: "t",
      usage_metadata: { input_tokens: 7, total_cost: 1 },
    },
  },
});
const parts = {
  [`post.${id}`]: run,
  [`patch.${id}`]: { end_time: run.end_time },
  [`patch.${id}.outputs`]: { usage: { prompt_tokens: 7 }, model: "m" },
  [`attachment.${id}.photo`]: "bytes",
  [`feedback.${id}`]: { run_id: id, trace_id: id, key: "tone", score: 1, value: "warm", comment: "" },
};
const [form, formHeaders] = multipart(Object.entries(parts));

const requests = {
  "multipart with spoiled fields": spoiled(parts).map((value) => [
    "/runs/multipart",
    ...multipart(Object.entries(value)),
  ]),
  "multipart with damaged bytes": damaged(form).map((body) => ["/runs/multipart", body, formHeaders]),
  "OTLP JSON with spoiled fields": spoiled(tracesAsJson([span], usage)[0]).map((body) => [
    "/v1/traces",
    body,
    json,
  ]),
  "OTLP logs with spoiled fields": spoiled(logs).map((body) => ["/v1/logs", body, json]),
  "OTLP protobuf with damaged bytes": damaged(protobuf).map((body) => ["/v1/traces", body, binary]),
  "OTLP with junk in known attributes": fc
    .array(
      fc.record({
        traceId: hex(16),
        spanId: hex(8),
        attributes,
        events: fc.array(fc.record({ name: eventName, attributes }), { maxLength: 2 }),
      }),
      { minLength: 1, maxLength: 5 },
    )
    .map((spans) => [
      "/v1/traces",
      ...tracesAsJson(spans.map((fields) => ({ ...times, name: "step", ...fields }))),
    ]),
};

describe.each(databases)("any request on %s", (database) => {
  const server = useServer({ database });

  test.each(Object.keys(requests))("%s", async (kind) => {
    const statuses = new Set();
    const property = fc.asyncProperty(requests[kind], async (request) => {
      const { status, text } = await server.request("POST", ...request);
      statuses.add(status);
      expect(status, server.process.output().slice(-2000)).toBeLessThan(500);
      if (status >= 400) expect(text).not.toBe("");
    });
    await fc.assert(property, { seed: databases.indexOf(database), numRuns: 150 });
    expect(Math.min(...statuses)).toBeLessThan(300);

    const { id: project } = await server.sdk.readProject({ projectName: "default" });
    const { runs } = await server.call("POST", "/runs/query", { session: [project], limit: 100 });
    expect(runs).not.toEqual([]);
  });
});
