import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { startFakeProvider } from "../support/fake-provider.ts";
import { judge, passes, passSchema, scoresByKey, scoresOf, watch } from "../support/rules.ts";
import { makeRun, multipart } from "../support/runs.ts";
import { useServer } from "../support/server.ts";
import { until } from "../support/until.ts";

const provider = await startFakeProvider();
afterAll(() => provider.close());
const server = useServer({ env: provider.env });
beforeEach(() => {
  provider.reply = () => passes;
  provider.requests.length = 0;
});

const scale = {
  type: "object",
  properties: { reasoning: { type: "string" }, score: { type: "number", minimum: 0, maximum: 1 } },
};
const echo = ({ messages }) => messages.at(-1).text;

describe("replies", () => {
  test("JSON is found in fences and after thinking; anything else fails, with every attempt paid", async () => {
    provider.reply = echo;
    const watched = await watch(server, judge({ text: "{{answer}}", schema: scale }), { name: "quality" });
    const readable = [
      '```json\n{"score": 1}\n```',
      '<think>{"score": 0}?</think>\n{"reasoning": "fine", "score": 0.5}',
    ];
    const unreadable = ["Score: 5", '{"score":0.', " "];
    const wrong = ['{"reasoning":"unsure"}', '{"score":7}', '{"score":"high"}'];
    const runs = await watched.send(
      ...[...readable, ...unreadable, ...wrong].map((answer) => ({ outputs: { answer } })),
    );
    expect(await watched.settled(8)).toMatchObject({ scored: 2, failed: 6 });
    expect(await Promise.all(runs.map((run) => scoresByKey(server, run)))).toEqual([
      { quality: 1 },
      { quality: 0.5 },
      ...Array(6).fill({}),
    ]);
    expect((await watched.explain(runs[2])).evaluation).toMatchObject({
      fault: "evaluator",
      log: "Score: 5",
    });
    expect((await watched.explain(runs[6])).explanation).toContain("7 is above the most");

    const { payers } = await server.client.spend.report({});
    expect(payers.find(({ rule }) => rule?.id === watched.rule.id)).toMatchObject({
      calls: 2 + 3 * 3 + 3,
      judged: 8,
    });
    expect(provider.requests).toHaveLength(14);
  });

  test("each property is a score with the reasoning as its comment, linked to a trace with tokens and cost", async () => {
    const properties = {
      reasoning: { type: "string" },
      polite: { type: "boolean" },
      tone: { enum: ["warm", "cold"] },
      depth: { type: "integer", minimum: 1, maximum: 5 },
    };
    const usage = { inputTokens: 1000, outputTokens: 100, cacheReadTokens: 0, cacheWriteTokens: 0 };
    provider.reply = () => ({
      text: '{"reasoning":"Because.","polite":false,"tone":"warm","depth":4}',
      usage,
    });
    const watched = await watch(server, judge({ schema: { type: "object", properties } }));
    const [run] = await watched.send({});
    expect(await watched.settled(1)).toMatchObject({ spendUsd: 0.00021 });
    expect(await scoresByKey(server, run)).toEqual({ polite: 0, tone: "warm", depth: 4 });
    const [score] = await scoresOf(server, run);
    expect(score.comment).toBe("Because.");
    expect(await server.client.runs.get({ id: score.evaluatorRunId })).toMatchObject({
      runType: "llm",
      usage: { totalTokens: 1100, costUsd: 0.00021 },
    });
  });
});

describe("prompts", () => {
  test("paths are read alike by the preview and the worker, and a bad one calls no model", async () => {
    const mapping = { a: "outputs.m[-1].c", b: "output.m[*].c", c: "outputs.n" };
    const watched = await watch(server, judge({ text: "{{a}}|{{b}}|{{c}}", mapping }));
    const runs = await watched.send(
      { outputs: { m: [{ c: "x" }, { c: "y" }], n: 0 } },
      { outputs: { nope: 1 } },
    );
    expect(await watched.settled(2)).toMatchObject({ scored: 1, failed: 1 });
    expect(provider.requests.map(echo)).toEqual(['y|["x","y"]|0']);
    const problem = '"a" is mapped to outputs.m[-1].c, but outputs has no "m": its keys are nope';
    expect((await watched.explain(runs[1])).evaluation).toMatchObject({
      fault: "data",
      reason: expect.stringContaining(problem),
    });

    const { prompts } = await server.client.evaluators.preview({
      evaluator: watched.evaluator.id,
      runs: runs.map(({ id }) => id),
    });
    expect(prompts).toMatchObject([{ messages: [{ text: 'y|["x","y"]|0' }] }, { mappingError: problem }]);
    expect(prompts[0].estimatedUsd).toBeGreaterThan(0);
    expect(provider.requests).toHaveLength(1);
  });

  test.each([
    ["mustache", "{{v}} {{{v}}}"],
    ["f-string", "{v} {v}"],
  ])("%s inserts values once, unescaped, whole and well formed", async (format, text) => {
    const prompt = { format, messages: [{ role: "user", text }], schema: passSchema };
    const watched = await watch(server, judge({ prompt, mapping: { v: "outputs.v" } }));
    const values = ['"a<b && c=\\"d\\" {{w}} {w}"', '{"order":9007199254740993}', '"ok\\ud83d"'];
    for (const value of values) {
      await server.call(
        "POST",
        "/runs",
        JSON.stringify(makeRun({ session_name: watched.project, outputs: { v: 0 } })).replace(
          '"v":0',
          `"v":${value}`,
        ),
      );
    }
    await watched.settled(3);
    const expected = ['a<b && c="d" {{w}} {w}', '{"order":9007199254740993}', "ok\uFFFD"];
    expect(provider.requests.map(echo).sort()).toEqual(expected.map((one) => `${one} ${one}`).sort());
  });

  test("images reach the model as images, from inputs and from attachments", async () => {
    const watched = await watch(
      server,
      judge({ text: "Compare {{a}} with {{b}}.", mapping: { a: "inputs.picture", b: "attachments.photo" } }),
    );
    const run = makeRun({ session_name: watched.project, inputs: { picture: "data:image/png;base64,AAAA" } });
    await server.call(
      "POST",
      "/runs/multipart",
      ...multipart([
        [`post.${run.id}`, run],
        [`attachment.${run.id}.photo`, new Uint8Array([255, 216, 255]), "image/jpeg"],
      ]),
    );
    await watched.settled(1);
    const parts = provider.requests[0].body.messages[0].content;
    expect(parts.map((part) => part.text ?? part.image_url.url)).toEqual([
      "Compare ",
      "data:image/png;base64,AAAA",
      " with ",
      "data:image/jpeg;base64,/9j/",
      ".",
    ]);
  });

  test("a correction is an example from the next run, and the score names it", async () => {
    const watched = await watch(server, judge({ text: "Examples: {{few_shot_examples}} Now: {{answer}}" }));
    const [first] = await watched.send({ outputs: { answer: "It is 5." } });
    await watched.settled(1);
    const [{ id }] = await scoresOf(server, first);
    await server.call("PATCH", `/feedback/${id}`, {
      correction: { score: 0, few_shot_explanation: "2 + 2 is 4" },
    });
    const [second] = await watched.send({ outputs: { answer: "It is 7." } });
    await watched.settled(2);
    expect(provider.requests.map(echo)).toEqual([
      "Examples:  Now: It is 5.",
      'Examples: [{"answer":"It is 5.","few_shot_explanation":"2 + 2 is 4","correct":false}] Now: It is 7.',
    ]);
    expect(await server.call("GET", `/feedback?run=${second.id}`)).toMatchObject([
      { feedback_source: { metadata: { few_shot_feedback_ids: [id] } } },
    ]);
    expect(await scoresOf(server, first)).toMatchObject([{ score: 1, correction: { score: 0 } }]);

    await server.call("PATCH", `/feedback/${id}`, {
      correction: { score: 0, few_shot_explanation: "Later" },
    });
    const [{ id: score }] = await scoresOf(server, second);
    expect((await server.client.evaluators.examplesSeen({ score })).examples).toMatchObject([
      { id, correction: { score: 0, few_shot_explanation: "2 + 2 is 4" } },
    ]);

    await server.client.rules.backfill({ rule: watched.rule.id, rescore: true });
    await until(async () => provider.requests.length === 4 && (await watched.status()).waiting === 0);
    expect(await scoresOf(server, first)).toMatchObject([{ id, correction: { score: 0 } }]);
  });

  test("a variable that is not mapped, or a reference where there is none, is refused", async () => {
    await expect(watch(server, judge({ mapping: {} }))).rejects.toThrow('"answer" is not mapped');
    await expect(watch(server, judge({ mapping: { answer: "referenceOutput.answer" } }))).rejects.toThrow(
      "a tracing project has no references",
    );
  });
});

describe("providers", () => {
  test.each([
    "openai:gpt-4o-mini",
    "anthropic:claude-haiku-4-5",
    "gemini:gemini-2.5-flash",
    "azure:gpt-4o-mini",
    "bedrock:amazon.nova-lite-v1:0",
    "vertex:gemini-2.5-flash",
  ])("an outage at %s delays scores and fails none", async (model) => {
    provider.reply = () => ({
      fault: provider.requests.length % 2 ? "overloaded" : "rate-limit",
      retryAfterSeconds: 1,
    });
    const watched = await watch(server, judge({ model }));
    const [run] = await watched.send({}, {});
    await until(async () => (await watched.explain(run)).explanation.startsWith("It will be tried again"));
    provider.reply = ({ body }) => {
      const tool = body.toolConfig?.tools[0].toolSpec.name ?? body.tools?.[0].name;
      return tool ? { toolCalls: [{ id: "call", name: tool, arguments: passes }] } : passes;
    };
    expect(await watched.settled(2)).toMatchObject({ scored: 2, failed: 0 });
  });

  test("a wrong key is the infrastructure's failure, and one action retries it", async () => {
    provider.reply = () => ({ fault: "bad-key" });
    const watched = await watch(server, judge());
    await watched.send({});
    expect(await watched.settled(1)).toMatchObject({
      failed: 1,
      spendUsd: 0,
      problems: [{ fault: "infrastructure", count: 1 }],
    });
    provider.reply = () => passes;
    expect(await server.client.rules.retry({ rule: watched.rule.id })).toEqual({ queued: 1 });
    expect(await watched.settled(1)).toMatchObject({ matched: 1, scored: 1 });
  });

  test("a judge's own traces match no rule", async () => {
    const first = await watch(server, judge());
    await first.send({});
    await first.settled(1);
    const second = await watch(server, judge(), {
      project: "evaluators",
      filter: 'neq(name, "")',
      backfillFrom: 0,
    });
    const [run] = await first.send({});
    await first.settled(2);
    await until(async () => (await second.status()).backfills[0].status === "done");
    expect(await second.status()).toMatchObject({ matched: 0 });
    const [{ evaluatorRunId }] = await scoresOf(server, run);
    expect((await second.explain({ id: evaluatorRunId })).explanation).toContain("judge's own trace");
  });

  test("a workspace's key is used, but is in no reply and no file", async () => {
    const key = "sk-workspace-key-0123456789";
    await server.call("POST", "/workspaces/current/secrets", [{ key: "OPENAI_API_KEY", value: key }]);
    const watched = await watch(server, judge());
    await watched.send({});
    await watched.settled(1);
    expect(provider.requests[0].headers.authorization).toBe(`Bearer ${key}`);
    expect(await server.call("GET", "/workspaces/current/secrets")).toEqual([{ key: "OPENAI_API_KEY" }]);
    for (const file of readdirSync(server.dataDirectory))
      expect(readFileSync(join(server.dataDirectory, file)).includes(key), file).toBe(false);
  });
});
