import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type FakeProvider, startFakeProvider } from "../../../test/support/fake-provider.ts";
import { ModelError } from "../model-error.ts";
import { createModels } from "../models.ts";

let fake: FakeProvider;
beforeAll(async () => {
  fake = await startFakeProvider();
});
afterAll(() => fake.close());

const question = {
  messages: [
    { role: "system", content: "Be brief." },
    { role: "user", content: "请退款 ok\ud83d" },
  ],
  maxOutputTokens: 321,
  temperature: 0.25,
};
const usage = { inputTokens: 10_000, outputTokens: 500, cacheReadTokens: 9000, cacheWriteTokens: 0 };
const schema = { type: "object", properties: { score: { type: "number" } }, required: ["score"] };
const toolCall = { id: "call_7", name: "weather", arguments: '{"city":"Oslo"}' };
const png = "iVBORw0KGgo=";
const pdf = Buffer.from("%PDF-1.7");

const chatCompletions = {
  files: [{ image_url: { url: `data:image/png;base64,${png}` } }, { file: { filename: "a.pdf" } }],
  toolResult: { role: "tool", tool_call_id: "call_7", content: "Rain" },
  toolChoice: { tool_choice: { function: { name: "weather" } } },
};
const messagesApi = {
  body: { max_tokens: 321, temperature: 0.25 },
  files: [{ type: "image", source: { media_type: "image/png", data: png } }, { type: "document" }],
  toolResult: { role: "user", content: [{ type: "tool_result", tool_use_id: "call_7", content: "Rain" }] },
  toolChoice: { tool_choice: { type: "tool", name: "weather" } },
};
const generateContent = {
  body: { generationConfig: { maxOutputTokens: 321, temperature: 0.25 } },
  files: [
    { inlineData: { mimeType: "image/png", data: png } },
    { inlineData: { mimeType: "application/pdf" } },
  ],
  toolResult: { parts: [{ functionResponse: { name: "weather", response: { content: "Rain" } } }] },
  toolChoice: { toolConfig: { functionCallingConfig: { allowedFunctionNames: ["weather"] } } },
};

const wires = {
  "openai:gpt-4o-mini": {
    ...chatCompletions,
    path: "/v1/chat/completions",
    headers: { authorization: "Bearer fake-openai-key" },
    body: { model: "gpt-4o-mini", max_tokens: 321, temperature: 0.25 },
  },
  "azure:judge": {
    ...chatCompletions,
    path: "/openai/v1/chat/completions",
    headers: { "api-key": "fake-azure-key" },
    body: { model: "judge", max_completion_tokens: 321, temperature: 0.25 },
  },
  "anthropic:claude-haiku-4-5": {
    ...messagesApi,
    path: "/v1/messages",
    headers: { "x-api-key": "fake-anthropic-key", "anthropic-version": "2023-06-01" },
  },
  "gemini:gemini-2.5-flash": {
    ...generateContent,
    path: "/v1beta/models/gemini-2.5-flash:generateContent",
    headers: { "x-goog-api-key": "fake-gemini-key" },
  },
  "vertex:gemini-2.5-flash": {
    ...generateContent,
    path: "/v1/publishers/google/models/gemini-2.5-flash:generateContent",
    headers: { "x-goog-api-key": "fake-vertex-key" },
  },
  "vertex:claude-haiku-4-5@20251001": {
    ...messagesApi,
    path: "/v1/publishers/anthropic/models/claude-haiku-4-5@20251001:rawPredict",
    headers: {},
    body: { ...messagesApi.body, anthropic_version: "vertex-2023-10-16" },
  },
  "bedrock:us.amazon.nova-lite-v1:0": {
    path: "/model/us.amazon.nova-lite-v1%3A0/converse",
    headers: {
      authorization: expect.stringMatching(
        /^AWS4-HMAC-SHA256 Credential=fake-aws-key-id\/\d+\/us-east-1\/bedrock\//,
      ),
    },
    body: { inferenceConfig: { maxTokens: 321, temperature: 0.25 } },
    files: [{ image: { format: "png", source: { bytes: png } } }, { document: { format: "pdf" } }],
    toolResult: { content: [{ toolResult: { toolUseId: "call_7", content: [{ text: "Rain" }] } }] },
    toolChoice: { toolConfig: { toolChoice: { tool: { name: "weather" } } } },
  },
};

describe.each(Object.entries(wires))("%s", (model, wire) => {
  function call(reply, request = question, onText = undefined) {
    fake.reply = () => reply;
    fake.requests.length = 0;
    const method = onText ? "streamModel" : "callModel";
    return createModels()[method](model, request, (name) => fake.env[name], onText);
  }
  const failureOf = (...input) => call(...input).then(expect.unreachable, (error) => error);
  const lastMessageSent = () => (fake.requests[0].body.messages ?? fake.requests[0].body.contents).at(-1);

  test("sends well-formed text, the key and the settings, and reads the reply", async () => {
    const reply = await call({ text: "Refund sent", usage });
    const id = model.replace(/^\w+:/, "");
    expect(reply).toEqual({ text: "Refund sent", toolCalls: [], finishReason: "stop", usage, model: id });
    const messages = [
      { role: "system", text: "Be brief." },
      { role: "user", text: "请退款 ok\ufffd" },
    ];
    expect(fake.requests).toMatchObject([
      { path: wire.path, headers: wire.headers, body: wire.body, messages },
    ]);
  });

  test("asks for a schema, and returns the reply as text", async () => {
    const reply = await call('{"score":1}', { ...question, replySchema: schema });
    expect(reply).toMatchObject({ text: '{"score":1}', toolCalls: [], finishReason: "stop" });
    expect(fake.requests[0].schema).toMatchObject(schema);
  });

  test("sends images and documents", async () => {
    const content = [
      { type: "file", data: `data:image/png;base64,${png}` },
      { type: "file", data: pdf, mediaType: "application/pdf", filename: "a.pdf" },
      { type: "file", data: "data:text/csv;charset=utf-8,q%2Ca" },
    ];
    await call("OK", { ...question, messages: [{ role: "user", content }] });
    expect(lastMessageSent().content ?? lastMessageSent().parts).toMatchObject([
      ...wire.files,
      { text: "q,a" },
    ]);
    expect(JSON.stringify(lastMessageSent())).toContain(pdf.toString("base64"));
  });

  test("carries tool calls and their results both ways", async () => {
    const messages = [
      { role: "user", content: "Weather?" },
      { role: "assistant", content: "", toolCalls: [toolCall] },
      { role: "tool", toolCallId: "call_7", content: "Rain" },
    ];
    const request = {
      ...question,
      messages,
      tools: [{ name: "weather", parameters: schema }],
      toolChoice: { name: "weather" },
    };
    expect(await call({ toolCalls: [toolCall] }, request)).toMatchObject({
      toolCalls: [toolCall],
      finishReason: "tool-calls",
    });
    expect(fake.requests[0].body).toMatchObject(wire.toolChoice);
    expect(JSON.stringify(fake.requests[0].body)).toContain("Oslo");
    expect(lastMessageSent()).toMatchObject(wire.toolResult);
  });

  test("streams the reply that it would have given whole", async () => {
    const answer = { text: "It will rain", toolCalls: [toolCall], usage };
    const pieces = [];
    expect(await call(answer, question, (piece) => pieces.push(piece))).toEqual(await call(answer));
    expect(pieces).toEqual(["It ", "will ", "rain"]);
  });

  test.each([
    ["error", "Overloaded"],
    ["silence", "incomplete"],
  ])("a stream that ends in %s is an outage", async (breakOff, words) => {
    const error = await failureOf({ text: "It will", breakOff }, question, () => {});
    expect(error).toMatchObject({
      kind: "outage",
      mayBeBilled: true,
      message: expect.stringContaining(words),
    });
  });

  test("says when the limit cut the reply short", async () => {
    expect(await call({ text: '{"score":0.', finish: "length" })).toMatchObject({
      text: '{"score":0.',
      finishReason: "length",
    });
  });

  test("a refusal fails, and keeps the usage that it will be billed for", async () => {
    const error = await failureOf({ text: "No.", finish: "refusal", usage });
    expect(error).toMatchObject({ kind: "request", mayBeBilled: true, reply: { text: "No.", usage } });
  });

  test.each([
    ["rate-limit", "outage", "limiting the rate"],
    ["overloaded", "outage", "unavailable"],
    ["bad-key", "configuration", "refused the key"],
    ["no-quota", "configuration", "key"],
    ["unknown-model", "configuration", "does not offer this model"],
    ["too-long", "request", "too long"],
  ])("%s is one attempt that fails as %s", async (fault, kind, words) => {
    for (const onText of [undefined, () => {}]) {
      const error = await failureOf({ fault, retryAfterSeconds: 34 }, question, onText);
      expect(error).toBeInstanceOf(ModelError);
      expect(error).toMatchObject({ kind, mayBeBilled: false, message: expect.stringContaining(words) });
      expect(error.retryAfterMs && Math.ceil(error.retryAfterMs / 1000)).toBe(kind === "outage" ? 34 : null);
      expect(JSON.stringify(error, Object.getOwnPropertyNames(error))).not.toMatch(/fake-\w+-(key|secret)/);
      expect(fake.requests).toHaveLength(1);
    }
  });
});
