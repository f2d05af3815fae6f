import { load } from "@langchain/core/load";
import { afterAll, expect, test } from "vitest";
import { startFakeProvider } from "../support/fake-provider.ts";
import { makeRun } from "../support/runs.ts";
import { useServer } from "../support/server.ts";
import { until } from "../support/until.ts";

const provider = await startFakeProvider();
afterAll(() => provider.close());
const server = useServer({ env: provider.env });

const tool = {
  name: "weather",
  description: "Today's weather",
  parameters: { type: "object", properties: { city: { type: "string" } } },
};
const call = { id: "c1", type: "function", function: { name: "weather", arguments: '{"city":"Oslo"}' } };
const traced = {
  temperature: 0.2,
  tools: [{ type: "function", function: tool }],
  messages: [
    { role: "system", content: 'Keep {{this}}, {{{that}}} and {"a":{"b":1}} as they are.' },
    {
      role: "user",
      content: [
        { type: "text", text: "Here?\n" },
        { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } },
      ],
    },
    { role: "assistant", content: null, tool_calls: [call] },
    { role: "tool", tool_call_id: "c1", content: "Rain" },
  ],
};

async function open() {
  const run = makeRun({
    run_type: "llm",
    inputs: traced,
    extra: { metadata: { ls_provider: "openai", ls_model_name: "gpt-4o-mini" } },
  });
  await server.call("POST", "/runs", run);
  return server.client.playground.open({ run: run.id });
}

test("a traced call is made again as it was, with its tools, and is traced and paid for", async () => {
  provider.reply = () => ({ toolCalls: [{ id: "c2", name: "weather", arguments: '{"city":"Bergen"}' }] });
  const result = await server.client.playground.call(await open());
  const [system, user, assistant, answer] = traced.messages;
  expect(provider.requests.at(-1).body).toMatchObject({
    ...traced,
    model: "gpt-4o-mini",
    messages: [
      system,
      { content: [{ text: "Here?\n\n" }, user.content[1]] },
      { tool_calls: assistant.tool_calls },
      answer,
    ],
  });
  expect(result.outputs.messages[0].tool_calls).toMatchObject([
    { function: { arguments: '{"city":"Bergen"}' } },
  ]);
  expect((await server.client.runs.list({ project: "playground" })).runs).toMatchObject([
    { id: result.runId },
  ]);
  expect((await server.client.spend.report({})).payers).toMatchObject([
    { purpose: "playground", calls: 1, costUsd: result.usage.costUsd },
  ]);
});

test("committed and pulled, it makes the same call, and LangChain can load it", async () => {
  const { template, inputs } = await open();
  await server.client.playground.call({ template, inputs });
  const pulled = await server.client.prompts.push({ prompt: "replayed", template });
  await server.client.playground.call({ template: pulled.template, inputs });
  expect(provider.requests.at(-1).body).toEqual(provider.requests.at(-2).body);
  const prompt = await load(JSON.stringify((await server.sdk.pullPromptCommit("replayed")).manifest));
  expect((await prompt.formatMessages(inputs)).map(({ type }) => type)).toEqual([
    "system",
    "human",
    "ai",
    "tool",
  ]);
});

test("a reply is streamed, and one that is stopped keeps its trace", async () => {
  const body = {
    template: { model: "openai:gpt-4o-mini", messages: [{ role: "user", text: "Count to {{n}}" }] },
    inputs: { n: 3 },
  };
  provider.reply = () => "One two three";
  const events = (await server.request("POST", "/playground/stream", body)).text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(provider.requests.at(-1).stream).toBe(true);
  expect(
    events
      .slice(0, -1)
      .map(({ text }) => text)
      .join(""),
  ).toBe("One two three");
  expect(events.at(-1).result).toMatchObject({ outputs: { output: "One two three" }, error: null });
  expect((await server.request("POST", "/playground/stream", { ...body, inputs: {} })).body.detail).toContain(
    '"n" has no value',
  );

  const stop = new AbortController();
  provider.reply = () => new Promise(() => stop.abort());
  const init = {
    method: "POST",
    body: JSON.stringify(body),
    headers: { "x-api-key": server.apiKey },
    signal: stop.signal,
  };
  await expect(
    fetch(`${server.url}/playground/stream`, init).then((response) => response.text()),
  ).rejects.toThrow("aborted");
  await until(async () =>
    (await server.client.runs.list({ project: "playground" })).runs.some(
      ({ errorPreview }) => errorPreview === "It was stopped.",
    ),
  );
  expect((await server.client.spend.report({})).total.unmeteredCalls).toBe(1);
});
