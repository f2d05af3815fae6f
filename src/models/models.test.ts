import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { type FakeProvider, startFakeProvider } from "../../test/support/fake-provider.ts";
import { layeredCredentials } from "./credentials.ts";
import { parseModelName } from "./model-name.ts";
import { createModels, type Models } from "./models.ts";

let fake: FakeProvider;
let models: Models;
beforeEach(async () => {
  fake = await startFakeProvider();
  models = createModels({ concurrency: 3 });
});
afterEach(async () => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  await fake.close();
});

const question = { messages: [{ role: "user", content: "Hello" }], maxOutputTokens: 10 };
const call = ({ model = "openai:gpt-4o-mini", env = {}, ...request } = {}) =>
  models.callModel(model, { ...question, ...request }, (name) => ({ ...fake.env, ...env })[name]);
const failureOf = (options) => call(options).then(expect.unreachable, (error) => error);
const never = () => new Promise(() => {});

describe("names and settings", () => {
  test("a model's own name may hold colons and slashes", () => {
    expect(parseModelName("OpenAI:meta/llama3:8b")).toEqual({ provider: "openai", model: "meta/llama3:8b" });
    expect(parseModelName("google_genai:gemini-2.5-pro").provider).toBe("gemini");
  });

  test.each([
    [{ model: "gpt-4o-mini" }, "Write provider:model"],
    [{ model: "openai:" }, "Write provider:model"],
    [{ model: "gemini:../files?" }, "Write provider:model"],
    [{ model: "anthropic:claude-haiku-4-5", env: { ANTHROPIC_API_KEY: " " } }, "Set ANTHROPIC_API_KEY"],
    [{ model: "gemini:gemini-2.5-pro", env: { GEMINI_API_KEY: null } }, "Set GEMINI_API_KEY"],
    [{ model: "azure:judge", env: { AZURE_OPENAI_ENDPOINT: "" } }, "Set AZURE_OPENAI_ENDPOINT"],
    [{ model: "bedrock:nova", env: { AWS_SECRET_ACCESS_KEY: "" } }, "AWS_SECRET_ACCESS_KEY"],
    [{ model: "bedrock:nova", env: { AWS_REGION: "us east/1" } }, "AWS_REGION may hold only"],
    [{ model: "vertex:gemini-2.5-pro", env: { GOOGLE_VERTEX_API_KEY: "" } }, "Set GOOGLE_VERTEX"],
    [{ env: { OPENAI_API_KEY: "hunter2\nhunter2" } }, "OPENAI_API_KEY holds a line break"],
    [{ env: { OPENAI_BASE_URL: "localhost:1" } }, "OPENAI_BASE_URL must start with http"],
    [{ maxOutputTokens: undefined }, "limit on output tokens"],
  ])("%j is refused before anything is sent", async (options, words) => {
    const error = await failureOf(options);
    expect(error).toMatchObject({ kind: "configuration", message: expect.stringContaining(words) });
    expect(error.message).not.toContain("hunter2");
    expect(fake.requests).toEqual([]);
  });

  test.each([
    ["anthropic:claude-haiku-4-5", "ANTHROPIC_BASE_URL", "/v1/", "/v1/messages"],
    ["anthropic:claude-haiku-4-5", "ANTHROPIC_BASE_URL", "/proxy", "/proxy/v1/messages"],
    ["azure:judge", "AZURE_OPENAI_ENDPOINT", "/openai", "/openai/v1/chat/completions"],
    ["openai:local", "OPENAI_BASE_URL", "/api/ ", "/api/chat/completions"],
  ])("%s with %s ending in %j", async (model, variable, ending, path) => {
    await call({ model, env: { [variable]: fake.url + ending } });
    expect(fake.requests[0].path).toBe(path);
  });

  test("a workspace's endpoint never receives the operator's key", async () => {
    const keySentWith = async (workspace) => {
      await models.callModel("openai:local", question, layeredCredentials(workspace, fake.env));
      return fake.requests.at(-1).headers.authorization;
    };
    expect(await keySentWith({ ANTHROPIC_API_KEY: "theirs" })).toBe("Bearer fake-openai-key");
    expect(await keySentWith({ OPENAI_API_KEY: " theirs\n" })).toBe("Bearer theirs");
    expect(await keySentWith({ OPENAI_BASE_URL: `${fake.url}/theirs` })).toBeUndefined();
  });

  test("Bedrock uses only the credentials that it is given", async () => {
    vi.stubEnv("AWS_BEARER_TOKEN_BEDROCK", "ambient");
    vi.stubEnv("AWS_SESSION_TOKEN", "ambient");
    await call({ model: "bedrock:nova" });
    await call({ model: "bedrock:nova", env: { AWS_BEARER_TOKEN_BEDROCK: "given" } });
    expect(JSON.stringify(fake.requests)).not.toContain("ambient");
    expect(fake.requests[1].headers.authorization).toBe("Bearer given");
  });
});

describe("requests", () => {
  test("reasoning models get the limit under its new name, and no temperature", async () => {
    await call({ model: "openai:gpt-5-mini", temperature: 0 });
    const { messages } = question;
    expect(fake.requests[0].body).toEqual({ model: "gpt-5-mini", messages, max_completion_tokens: 10 });
  });

  test("strict mode is asked for only when the schema qualifies", async () => {
    const open = { type: "object", properties: { score: { type: "boolean" } }, required: ["score"] };
    await call({ replySchema: open });
    await call({ replySchema: { ...open, additionalProperties: false } });
    expect(fake.requests.map(({ body }) => body.response_format.json_schema.strict)).toEqual([false, true]);
  });

  test("a link, an unsupported file or a stray tool result fails as the request's fault", async () => {
    const link = { type: "file", data: `${fake.url}/chat/completions`, mediaType: "image/png" };
    const archive = { type: "file", data: Uint8Array.of(1), mediaType: "application/zip" };
    for (const [message, words] of [
      [{ role: "user", content: [link] }, "Links are not fetched"],
      [{ role: "user", content: [archive] }, "application/zip"],
      [{ role: "tool", toolCallId: "call_1", content: "" }, "no message calls"],
    ]) {
      const error = await failureOf({ messages: [message] });
      expect(error).toMatchObject({ kind: "request", message: expect.stringContaining(words) });
    }
    expect(fake.requests).toEqual([]);
  });
});

describe("replies", () => {
  test("a compatible server's bare reply is read, and its missing usage is not zero", async () => {
    fake.reply = () => ({ status: 200, body: { choices: [{ message: { content: "Hi" } }] } });
    expect(await call({ model: "openai:local" })).toMatchObject({ text: "Hi", usage: null, model: "local" });
  });

  test.each(["openai:gpt-4o", "anthropic:claude-haiku-4-5", "bedrock:nova"])(
    "%s counts cache writes as input",
    async (model) => {
      const usage = { inputTokens: 100, outputTokens: 5, cacheReadTokens: 20, cacheWriteTokens: 70 };
      fake.reply = () => ({ usage });
      expect((await call({ model })).usage).toEqual(usage);
    },
  );

  const page = { headers: { "content-type": "text/html" }, body: "<p>Private page</p>" };
  const saying = (status, message) => ({ status, body: { error: { message } } });
  test.each([
    [{ status: 502, ...page }, "outage", "502"],
    [{ status: 200, ...page }, "configuration", "check the endpoint"],
    [{ status: 200, body: '{"choices":[{"mess' }, "outage", "unreadable"],
    [{ status: 307, headers: { location: "/moved/chat/completions" }, body: "" }, "configuration", "307"],
    [saying(429, "Request too large for gpt-4o on tokens per min"), "request", "too long"],
    [saying(400, "Invalid schema for response_format 'response'"), "configuration", "schema"],
    [saying(400, "The prompt triggered the content management policy"), "request", "content management"],
    [
      saying(401, "Incorrect API key provided: sk-proj-********wxyz. See"),
      "configuration",
      "provided: [key] See",
    ],
  ])("%j fails as %s", async (reply, kind, words) => {
    fake.reply = () => reply;
    const error = await failureOf();
    expect(error).toMatchObject({ kind, message: expect.stringContaining(words) });
    expect(error.message).not.toContain("Private");
    expect(fake.requests).toHaveLength(1);
  });

  test("a reply that asks to be continued is not, since that would pass the bound on its cost", async () => {
    const candidates = [
      { content: { parts: [{ text: "So" }] }, finishReason: "CONTINUATION", continuationToken: "more" },
    ];
    fake.reply = () => ({ status: 200, body: { candidates } });
    expect(await failureOf({ model: "gemini:gemini-2.5-pro" })).toMatchObject({
      kind: "request",
      mayBeBilled: true,
    });
    expect(fake.requests).toHaveLength(1);
  });

  test("a server that is down is an outage that costs nothing", async () => {
    const stopped = await startFakeProvider();
    await stopped.close();
    const error = await failureOf({ env: stopped.env });
    expect(error).toMatchObject({
      kind: "outage",
      mayBeBilled: false,
      message: expect.stringContaining("ECONNREFUSED"),
    });
  });

  test("a timeout is an outage that may be billed", async () => {
    fake.reply = never;
    const error = await failureOf({ timeoutMs: 20 });
    expect(error).toMatchObject({
      kind: "outage",
      mayBeBilled: true,
      message: expect.stringContaining("within 0.02 s"),
    });
  });
});

describe("sharing a provider", () => {
  test("calls beyond the limit wait for a slot, but another account's do not", async () => {
    const held = [];
    fake.reply = ({ text }) => (text === "Hello" ? new Promise((answer) => held.push(answer)) : "At once");
    const calls = Array.from({ length: 5 }, () => call());
    await expect.poll(() => held.length).toBe(3);
    await call({ env: { OPENAI_API_KEY: "another" }, messages: [{ role: "user", content: "Other" }] });
    expect(held).toHaveLength(3);
    fake.reply = () => "Later";
    for (const answer of held) answer("First");
    expect((await Promise.all(calls)).map(({ text }) => text)).toEqual([
      "First",
      "First",
      "First",
      "Later",
      "Later",
    ]);
  });

  test("aborting ends running and queued calls with the caller's reason, and is no outage", async () => {
    fake.reply = never;
    const controller = new AbortController();
    const failures = Array.from({ length: 5 }, () => failureOf({ signal: controller.signal }));
    await expect.poll(() => fake.requests.length).toBe(3);
    controller.abort("stopping");
    expect(await Promise.all(failures)).toEqual(Array(5).fill("stopping"));
    fake.reply = () => "OK";
    expect((await call({ maxWaitMs: 0 })).text).toBe("OK");
  });

  test("during a long back-off callers are told when to come back, and nothing is sent", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    fake.reply = () => ({ fault: "rate-limit", retryAfterSeconds: 30 });
    await failureOf();
    fake.reply = () => "OK";
    vi.advanceTimersByTime(10_000);
    expect(await failureOf()).toMatchObject({
      kind: "outage",
      retryAfterMs: 20_000,
      message: expect.stringContaining("limiting"),
    });
    expect(fake.requests).toHaveLength(1);
    expect((await call({ model: "anthropic:claude-haiku-4-5" })).text).toBe("OK");
    vi.advanceTimersByTime(20_000);
    expect((await call()).text).toBe("OK");
  });

  test("a short back-off is waited out", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    fake.reply = () => ({ fault: "rate-limit", retryAfterSeconds: 0.02 });
    await failureOf();
    fake.reply = () => "OK";
    const waiting = call();
    await call({ model: "azure:judge" });
    expect(fake.requests).toHaveLength(2);
    vi.advanceTimersByTime(20);
    expect((await waiting).text).toBe("OK");
  });

  test("the pause doubles once for each round of failures, and a success resets it", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const failTogether = async () => {
      fake.reply = () => ({ fault: "overloaded" });
      const errors = await Promise.all([failureOf(), failureOf(), failureOf()]);
      vi.advanceTimersByTime(errors[0].retryAfterMs);
      return errors.map((error) => error.retryAfterMs);
    };
    for (const pause of [500, 1000, 2000]) expect(await failTogether()).toEqual([pause, pause, pause]);
    fake.reply = () => "OK";
    await call();
    expect(await failTogether()).toEqual([500, 500, 500]);
  });
});
