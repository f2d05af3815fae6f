/** One small agent, traced through each real package: it asks a model, calls a tool and asks again. */
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { readTools } from "../../src/lib/messages/read-messages.ts";
import { startFakeProvider } from "../support/fake-provider.ts";
import { outline, readProject, transcript } from "../support/otlp.ts";
import { ensurePython } from "../support/python.ts";
import { useServer } from "../support/server.ts";

describe("an agent traced by", async () => {
  const server = useServer();
  const usage = (inputTokens, outputTokens, cacheReadTokens) => ({
    inputTokens,
    outputTokens,
    cacheReadTokens,
    cacheWriteTokens: 0,
  });
  const provider = await startFakeProvider({
    reply: ({ messages }) =>
      messages.at(-1).role === "tool"
        ? { text: "It is raining.", usage: usage(150, 10, 0) }
        : {
            toolCalls: [{ id: "call_1", name: "weather", arguments: '{"city":"Oslo"}' }],
            usage: usage(100, 20, 60),
          },
  });
  afterAll(() => provider.close());
  beforeAll(() => ensurePython("integrations"), 600_000);

  const js = (app, ...args) => ({
    command: () => process.execPath,
    args: [`test/integrations/apps/${app}.mjs`, ...args],
  });
  const python = (app, ...args) => ({
    command: () => ensurePython("integrations"),
    args: ["-B", `test/python/apps/with_${app}.py`, ...args],
  });

  const langsmith = (project) => ({ ...server.sdkEnvironment, LANGSMITH_PROJECT: project });
  const otlp = (project) => ({
    OTEL_EXPORTER_OTLP_ENDPOINT: server.url,
    OTEL_EXPORTER_OTLP_HEADERS: `x-api-key=${server.apiKey},Langsmith-Project=${project}`,
    OTEL_EXPORTER_OTLP_COMPRESSION: "gzip",
  });
  const langfuse = (project) => ({
    LANGFUSE_BASE_URL: server.url,
    LANGFUSE_PUBLIC_KEY: project,
    LANGFUSE_SECRET_KEY: server.apiKey,
  });
  const also = (settings, more) => (project) => ({ ...settings(project), ...more });
  const langsmithOtel = also(langsmith, { LANGSMITH_OTEL_ENABLED: "true", LANGSMITH_OTEL_ONLY: "true" });
  const genAiLogs = also(otlp, { OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: "true" });
  const genAiLatest = also(otlp, {
    OTEL_SEMCONV_STABILITY_OPT_IN: "gen_ai_latest_experimental",
    OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: "span_only",
  });

  const flat = (root, call) => [
    `${root} (chain) 250/30`,
    `  ${call} (llm) 100/20`,
    "  weather (tool)",
    `  ${call} (llm) 150/10`,
  ];
  const graph = (start, route) => [
    "agent (chain) 250/30",
    ...start,
    "  model (chain) 100/20",
    "    ChatOpenAI (llm) 100/20",
    `    ${route} (chain)`,
    "  tools (chain)",
    "    weather (tool)",
    "  model (chain) 150/10",
    "    ChatOpenAI (llm) 150/10",
    `    ${route} (chain)`,
  ];

  /** `lacks` is what the instrumentation itself does not send. */
  const cases = {
    "js-wrap-openai": [js("wrap-openai"), langsmith, flat("agent", "ChatOpenAI")],
    "js-wrap-openai-over-otlp": [js("wrap-openai"), langsmithOtel, flat("agent", "ChatOpenAI")],
    "js-langgraph": [js("langgraph"), langsmith, graph(["  __start__ (chain)"], "RunnableLambda")],
    "js-vercel-wrapped": [js("vercel", "langsmith"), langsmith, flat("openai.chat", "openai.chat")],
    "js-vercel-over-protobuf": [
      js("vercel", "protobuf"),
      otlp,
      flat("ai.streamText", "ai.streamText.doStream"),
    ],
    "js-vercel-over-json": [
      js("vercel", "json"),
      otlp,
      flat("ai.generateText", "ai.generateText.doGenerate"),
    ],
    "js-langfuse": [js("langfuse"), langfuse, flat("agent", "chat")],
    "python-wrap-openai": [python("wrap_openai"), langsmith, flat("agent", "ChatOpenAI")],
    "python-wrap-openai-over-otlp": [python("wrap_openai"), langsmithOtel, flat("agent", "ChatOpenAI")],
    "python-langgraph": [python("langgraph"), langsmith, graph([], "tools_condition")],
    "python-openinference": [python("opentelemetry", "openinference"), otlp, flat("agent", "ChatCompletion")],
    "python-gen-ai-log-records": [
      python("opentelemetry", "gen_ai"),
      genAiLogs,
      flat("agent", "chat gpt-4o-mini"),
      { lacks: ["tools", "cached tokens"] },
    ],
    "python-gen-ai-attributes": [
      python("opentelemetry", "gen_ai"),
      genAiLatest,
      flat("agent", "chat gpt-4o-mini"),
      { lacks: ["tools", "cached tokens"] },
    ],
    "python-langfuse": [python("langfuse"), langfuse, flat("agent", "OpenAI-generation")],
  };

  test.each(Object.keys(cases))("%s", async (project) => {
    const [{ command, args }, settings, tree, { lacks = [] } = {}] = cases[project];
    const env = { PATH: process.env.PATH, ...provider.env, ...settings(project) };
    const { stderr } = await promisify(execFile)(command(), args, { env });
    expect(stderr).not.toMatch(/error|fail/i);

    const runs = await readProject(server, project);
    expect(outline(runs)).toEqual(tree);
    expect(runs.map(({ status }) => status)).toEqual(runs.map(() => "success"));
    expect(runs[0]).toMatchObject({ isRoot: true, threadId: "chat-7", userId: "customer-3" });

    const [first, second] = runs.filter(({ runType }) => runType === "llm");
    const conversation = [
      "system: Be brief",
      "user: Weather in Oslo?",
      'assistant: weather({"city":"Oslo"})',
      "tool: Rain in Oslo",
    ];
    expect(transcript(first.inputs)).toEqual(conversation.slice(0, 2));
    expect(transcript(first.outputs)).toEqual(conversation.slice(2, 3));
    expect(transcript(second.inputs)).toEqual(conversation);
    expect(transcript(second.outputs)).toEqual(["assistant: It is raining."]);
    const tools = [first.inputs, first.extra].flatMap(readTools).map(({ name }) => name);
    expect([...new Set(tools)]).toEqual(lacks.includes("tools") ? [] : ["weather"]);

    const tool = runs.find(({ runType }) => runType === "tool");
    expect([JSON.stringify(tool.inputs), tool.outputPreview]).toEqual([
      expect.stringContaining("Oslo"),
      "Rain in Oslo",
    ]);

    // gpt-4o-mini costs $0.15, $0.075 cached and $0.60 a million tokens.
    const cached = lacks.includes("cached tokens") ? 0 : 60;
    expect(runs[0].usage.cachedTokens ?? 0).toBe(cached);
    expect(runs[0].usage.costUsd).toBeCloseTo(((250 - cached) * 0.15 + cached * 0.075 + 30 * 0.6) / 1e6, 9);
    expect((await server.client.rejections.list({})).rejections).toEqual([]);
  });
});
