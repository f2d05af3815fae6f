/** The forms of each convention that the real packages in test/integrations no longer send, or do not reach. */
import { describe, expect, test } from "vitest";
import { readMessages, readTools } from "../../src/lib/messages/read-messages.ts";
import { makeSpan, runIdOf, tracesAsJson, transcript } from "../support/otlp.ts";
import { useServer } from "../support/server.ts";

describe("OTLP conventions", () => {
  const server = useServer();
  const stored = async (fields, resource) => {
    const span = makeSpan(fields);
    expect(await server.call("POST", "/v1/traces", ...tracesAsJson([span], resource))).toEqual({});
    return server.client.runs.get({ id: runIdOf(span) });
  };

  test("gen_ai with numbered messages, as OpenLLMetry wrote it", async () => {
    const turns = Array.from({ length: 12 }, (_, index) => index);
    const run = await stored({
      attributes: {
        ...Object.fromEntries(
          turns.toReversed().map((index) => [`gen_ai.prompt.${index}.content`, `turn ${index}`]),
        ),
        "gen_ai.prompt.0.role": "system",
        "gen_ai.prompt.11.content": '[{"type":"text","text":"turn 11"}]',
        "gen_ai.completion.0.content": '[{"id":1}]',
        "gen_ai.completion.0.tool_calls.0.name": "weather",
        "gen_ai.completion.0.tool_calls.0.arguments": '{"city":"Oslo"}',
        "llm.request.type": "chat",
        "llm.request.functions.0.name": "weather",
        "llm.request.functions.0.parameters": '{"type":"object"}',
        "gen_ai.system": "OpenAI",
        "gen_ai.request.model": "gpt-4o-mini",
        "gen_ai.request.temperature": 0.5,
        "gen_ai.usage.prompt_tokens": "1000",
        "gen_ai.usage.completion_tokens": 1000,
        "traceloop.association.properties.user_id": "customer-3",
        "traceloop.association.properties.session_id": "chat-7",
      },
    });
    expect(transcript(run.inputs)).toEqual(
      turns.map((index) => `${index ? "user" : "system"}: turn ${index}`),
    );
    expect(transcript(run.outputs)).toEqual(['assistant: [{"id":1}] weather({"city":"Oslo"})']);
    expect(readTools(run.inputs)).toEqual([{ name: "weather", parameters: { type: "object" } }]);
    expect(run).toMatchObject({
      runType: "llm",
      userId: "customer-3",
      threadId: "chat-7",
      usage: { totalTokens: 2000, costUsd: 0.00075 },
      extra: { invocation_params: { temperature: 0.5 } },
    });
  });

  test.each([
    [
      { name: "gen_ai.user.message", attributes: { content: '[{"text":"hi"}]' } },
      { name: "gen_ai.choice", attributes: { message: '[{"text":"hello"}]', finish_reason: "stop" } },
    ],
    [
      { name: "gen_ai.user.message", attributes: { "gen_ai.event.content": '{"content":"hi"}' } },
      { name: "gen_ai.choice", attributes: { "gen_ai.event.content": '{"message":{"content":"hello"}}' } },
    ],
    [
      { name: "gen_ai.content.prompt", attributes: { "gen_ai.prompt": '[{"role":"user","content":"hi"}]' } },
      { name: "gen_ai.content.completion", attributes: { "gen_ai.completion": "hello" } },
    ],
  ])("gen_ai in span events: %j", async (...events) => {
    const { inputs, outputs } = await stored({ events, attributes: { "gen_ai.operation.name": "chat" } });
    expect([inputs, outputs].flatMap(transcript)).toEqual(["user: hi", "assistant: hello"]);
  });

  test("gen_ai's system instructions lead the conversation", async () => {
    const { inputs } = await stored({
      attributes: {
        "gen_ai.system_instructions": '[{"type":"text","content":"Be brief"}]',
        "gen_ai.input.messages": '[{"role":"user","parts":[{"type":"text","content":"hi"}]}]',
      },
    });
    expect(transcript(inputs)).toEqual(["system: Be brief", "user: hi"]);
  });

  test("OpenInference's images, tags, metadata, session and user", async () => {
    const content = "llm.input_messages.0.message.contents";
    const run = await stored({
      attributes: {
        "llm.input_messages.0.message.role": "user",
        [`${content}.0.message_content.text`]: "Here?",
        [`${content}.1.message_content.image.image.url`]: "data:image/png;base64,AAAA",
        "tag.tags": ["beta"],
        metadata: '{"plan":"pro"}',
        "session.id": "chat-7",
        "user.id": 3,
      },
    });
    expect(readMessages(run.inputs)[0].parts).toEqual([
      { type: "text", text: "Here?" },
      { type: "image", url: "data:image/png;base64,AAAA" },
    ]);
    expect(run).toMatchObject({
      tags: ["beta"],
      threadId: "chat-7",
      userId: "3",
      extra: { metadata: { plan: "pro" } },
    });
  });

  test("Langfuse's trace name, level, prompt, first token and own costs", async () => {
    const run = await stored({
      attributes: {
        "langfuse.trace.name": "support",
        "langfuse.trace.tags": ["beta"],
        "langfuse.trace.metadata.plan": "pro",
        "langfuse.environment": "staging",
        "langfuse.observation.type": "generation",
        "langfuse.observation.level": "ERROR",
        "langfuse.observation.status_message": "Refused",
        "langfuse.observation.prompt.name": "triage",
        "langfuse.observation.completion_start_time": '"2026-03-01T10:00:00.250Z"',
        "langfuse.observation.cost_details": '{"input":0.25,"output":0.5}',
      },
    });
    expect(run).toMatchObject({
      name: "support",
      error: "Refused",
      tags: ["beta"],
      firstTokenTime: 1772359200250000,
      usage: { costUsd: 0.75 },
      extra: { metadata: { plan: "pro", environment: "staging", prompt_name: "triage" } },
    });
  });

  test("LangSmith's attributes choose the ids, name, type and tags", async () => {
    const [id, exampleId] = [crypto.randomUUID(), crypto.randomUUID()];
    const attributes = {
      "langsmith.span.id": id,
      "langsmith.trace.id": id,
      "langsmith.reference_example_id": exampleId,
      "langsmith.trace.name": "search",
      "langsmith.span.kind": "RETRIEVER",
      "langsmith.span.tags": "a, b",
      "gen_ai.operation.name": "embeddings",
    };
    await server.call("POST", "/v1/traces", ...tracesAsJson([makeSpan({ attributes })]));
    expect(await server.client.runs.get({ id })).toMatchObject({
      traceId: id,
      exampleId,
      name: "search",
      runType: "retriever",
      tags: ["a", "b"],
    });
  });

  const exception = {
    name: "exception",
    attributes: {
      "exception.type": "Timeout",
      "exception.message": "30 s",
      "exception.stacktrace": "at ask",
    },
  };
  test.each([
    [{ status: { code: 2, message: "Refused" } }, "Refused"],
    [{ status: { code: "STATUS_CODE_ERROR" } }, "Error"],
    [{ events: [exception] }, "Timeout: 30 s\n\nat ask"],
    [{ events: [exception], status: { code: 1 } }, null],
  ])("the error of %j is %j", async (fields, error) => {
    expect(await stored(fields)).toMatchObject({ error, status: error ? "error" : "success" });
  });

  test("unknown attributes, events and links are kept, and the attributes can be filtered by", async () => {
    const link = { traceId: "a".repeat(32), spanId: "b".repeat(16) };
    const attributes = { "shop.order": 42, "shop.flags": [true, 1.5], "shop.cart": { items: 2 } };
    const run = await stored(
      {
        attributes: { ...attributes, "gen_ai.response.id": "reply-1" },
        events: [{ name: "cache.miss", timeUnixNano: "1772359200000001000", attributes: { key: "k" } }],
        links: [link],
      },
      { "service.name": "shop", "host.name": "web-1" },
    );
    expect(run.extra).toEqual({
      metadata: { ...attributes, "service.name": "shop" },
      attributes: { "gen_ai.response.id": "reply-1" },
      runtime: { "host.name": "web-1" },
      links: [{ trace: link.traceId, span: link.spanId, attributes: {} }],
    });
    expect(run.events).toEqual([
      { name: "cache.miss", time: "2026-03-01T10:00:00.000001Z", kwargs: { key: "k" } },
    ]);
    const filter = 'and(eq(metadata_key, "shop.order"), eq(metadata_value, 42))';
    expect((await server.client.runs.list({ project: "default", filter })).runs).toMatchObject([
      { id: run.id },
    ]);
  });
});
