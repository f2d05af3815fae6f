import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringifyJson } from "../json.ts";
import { readMessages, readTools, textOf } from "./read-messages.ts";

const text = (text) => ({ type: "text", text });
const call = { type: "toolCall", id: "c1", name: "weather", arguments: { city: "Oslo" } };
const [args, argsText] = [{ city: "Oslo" }, '{"city":"Oslo"}'];
const pixel = "data:image/png;base64,AAAA";
const serialized = (name, kwargs) => ({
  lc: 1,
  type: "constructor",
  id: ["langchain", "messages", name],
  kwargs,
});
const openAiCall = { id: "c1", type: "function", function: { name: "weather", arguments: argsText } };

describe("one conversation reads the same from every sender", () => {
  const conversation = [
    { role: "system", parts: [text("Be brief")] },
    { role: "user", parts: [text("Here?"), { type: "image", url: pixel }] },
    { role: "assistant", parts: [call] },
    { role: "tool", parts: [{ type: "toolResult", id: "c1", result: "Rain" }] },
  ];
  const openAiUser = [text("Here?"), { type: "image_url", image_url: { url: pixel } }];

  test.each(
    Object.entries({
      "OpenAI chat": {
        messages: [
          { role: "developer", content: "Be brief" },
          { role: "user", content: openAiUser },
          { role: "assistant", content: null, tool_calls: [openAiCall] },
          { role: "tool", tool_call_id: "c1", content: "Rain" },
        ],
      },
      "OpenAI responses": {
        instructions: "Be brief",
        input: [
          {
            role: "user",
            content: [
              { type: "input_text", text: "Here?" },
              { type: "input_image", image_url: pixel },
            ],
          },
          { type: "function_call", id: "item", call_id: "c1", name: "weather", arguments: argsText },
          { type: "function_call_output", call_id: "c1", output: "Rain" },
        ],
      },
      Anthropic: {
        system: [text("Be brief")],
        messages: [
          {
            role: "user",
            content: [
              text("Here?"),
              { type: "image", source: { type: "base64", media_type: "image/png", data: "AAAA" } },
            ],
          },
          { role: "assistant", content: [{ type: "tool_use", id: "c1", name: "weather", input: args }] },
          { role: "user", content: [{ type: "tool_result", tool_use_id: "c1", content: "Rain" }] },
        ],
      },
      Gemini: {
        systemInstruction: { parts: [{ text: "Be brief" }] },
        contents: [
          {
            role: "user",
            parts: [{ text: "Here?" }, { inlineData: { mimeType: "image/png", data: "AAAA" } }],
          },
          { role: "model", parts: [{ text: null, function_call: { id: "c1", name: "weather", args } }] },
          { role: "user", parts: [{ functionResponse: { id: "c1", response: "Rain" } }] },
        ],
      },
      "LangChain, serialized": {
        messages: [
          [
            serialized("SystemMessage", { content: "Be brief" }),
            serialized("HumanMessage", { content: openAiUser }),
            serialized("AIMessageChunk", {
              content: [{ type: "tool_use", id: "c1", name: "weather", input: args }],
              tool_calls: [{ id: "c1", name: "weather", args }],
              additional_kwargs: { tool_calls: [openAiCall] },
            }),
            serialized("ToolMessage", { content: "Rain", tool_call_id: "c1" }),
          ],
        ],
      },
      "LangChain, plain": {
        messages: [
          ["system", "Be brief"],
          { type: "human", data: { content: openAiUser } },
          { type: "ai", content: "", tool_calls: [], additional_kwargs: { tool_calls: [openAiCall] } },
          { type: "tool", id: "message", content: "Rain", tool_call_id: "c1" },
        ],
      },
      "Vercel AI SDK": {
        system: "Be brief",
        prompt: [
          { role: "user", content: [text("Here?"), { type: "file", mediaType: "image/png", data: "AAAA" }] },
          {
            role: "assistant",
            content: [{ type: "tool-call", toolCallId: "c1", toolName: "weather", input: args }],
          },
          {
            role: "tool",
            content: [{ type: "tool-result", toolCallId: "c1", output: { type: "text", value: "Rain" } }],
          },
        ],
      },
      OpenTelemetry: [
        { role: "system", parts: [{ type: "text", content: "Be brief" }] },
        {
          role: "user",
          parts: [
            { type: "text", content: "Here?" },
            { type: "blob", modality: "image", mime_type: "image/png", content: "AAAA" },
          ],
        },
        { role: "assistant", parts: [{ type: "tool_call", id: "c1", name: "weather", arguments: args }] },
        { role: "tool", parts: [{ type: "tool_call_response", id: "c1", response: "Rain" }] },
      ],
    }),
  )("%s", (_, payload) => expect(readMessages(payload)).toEqual(conversation));
});

describe("a reply with reasoning", () => {
  test.each(
    Object.entries({
      "OpenAI chat": {
        choices: [{ message: { role: "assistant", reasoning_content: "Hm", content: "Rain" } }],
      },
      "OpenAI responses": {
        object: "response",
        instructions: "Be brief",
        output: [
          { type: "reasoning", summary: [{ type: "summary_text", text: "Hm" }] },
          { type: "message", role: "assistant", content: [{ type: "output_text", text: "Rain" }] },
        ],
      },
      Anthropic: {
        type: "message",
        role: "assistant",
        content: [{ type: "thinking", thinking: "Hm" }, text("Rain")],
      },
      Gemini: {
        candidates: [
          { content: { role: "model", parts: [{ text: "Hm", thought: true }, { text: "Rain" }] } },
        ],
      },
      LangChain: {
        generations: [
          [
            {
              text: "Rain",
              message: serialized("AIMessage", {
                content: [{ type: "reasoning", reasoning: "Hm" }, text("Rain")],
              }),
            },
          ],
        ],
      },
    }),
  )("%s", (_, payload) => {
    const messages = readMessages(payload);
    expect(messages.flatMap(({ parts }) => parts)).toEqual([{ type: "reasoning", text: "Hm" }, text("Rain")]);
    expect(messages.map(({ role }) => role)).toEqual(messages.map(() => "assistant"));
    expect(textOf(messages.at(-1))).toBe("Rain");
  });
});

test.each([
  [null],
  ["Hi"],
  [[]],
  [{ input: "Hi" }],
  [{ messages: [] }],
  [{ messages: ["a", "b", "c"] }],
  [{ role: "admin" }],
  [{ type: "article", content: "Hi" }],
])("%j is not a conversation", (payload) => expect(readMessages(payload)).toBeNull());

test("a bare prompt to a model is the user's message", () => {
  expect(readMessages({ model: "m", input: "Hi" })).toEqual([{ role: "user", parts: [text("Hi")] }]);
});

test("unknown content, broken arguments and big integers are kept", () => {
  const calls = ['{"id":9007199254740993}', '{"id":'].map((text) => ({
    function: { name: "f", arguments: text },
  }));
  const [{ parts }] = readMessages({ role: "assistant", content: [{ type: "hologram" }], tool_calls: calls });
  expect(parts[0]).toEqual({ type: "other", value: { type: "hologram" } });
  expect(stringifyJson(parts[1].arguments)).toBe('{"id":9007199254740993}');
  expect(parts[2].arguments).toBe('{"id":');
});

test("a tool's result reads as words or as JSON", () => {
  const said = (content) => textOf(readMessages({ role: "tool", content })[0]);
  expect([said("Rain"), said([text("Rain")]), said({ mm: 3 }), said([])]).toEqual([
    "Rain",
    "Rain",
    '{"mm":3}',
    "[]",
  ]);
});

test("tools read the same from every sender", () => {
  const [about, parameters] = [{ name: "weather", description: "Today's" }, { type: "object" }];
  for (const payload of [
    { tools: [{ type: "function", function: { ...about, parameters } }] },
    { tools: [{ ...about, input_schema: parameters }] },
    { config: { tools: [{ functionDeclarations: [{ ...about, parameters }] }] } },
    { invocation_params: { tools: [{ type: "function", ...about, parameters }] } },
    { tools: [JSON.stringify({ type: "function", ...about, inputSchema: parameters })] },
  ])
    expect(readTools(payload)).toEqual([{ ...about, parameters }]);
});

test("any value gives well-formed messages or null, and is left unchanged", () => {
  const key = fc.constantFrom(
    ..."role type content parts messages kwargs data lc id text tool_calls function name input output system model source image_url tools value".split(
      " ",
    ),
  );
  const word = fc.constantFrom(
    ..."user ai tool text image file tool_use tool_result reasoning function_call {} [".split(" "),
  );
  const value = fc.oneof(
    fc.anything({ key, values: [word, word, fc.jsonValue({ maxDepth: 0 })], maxDepth: 5 }),
    fc.record({ role: word, content: fc.anything({ key, values: [word] }) }),
  );
  let conversations = 0;
  fc.assert(
    fc.property(value, (payload) => {
      const before = JSON.stringify(payload);
      const messages = readMessages(payload);
      if (messages) conversations++;
      expect(messages).not.toEqual([]);
      for (const message of messages ?? [])
        expect([typeof message.role, typeof textOf(message)]).toEqual(["string", "string"]);
      for (const { name } of readTools(payload)) expect(typeof name).toBe("string");
      expect(JSON.stringify(payload)).toBe(before);
    }),
    { seed: 1, numRuns: 2000 },
  );
  expect(conversations).toBeGreaterThan(500);
});
