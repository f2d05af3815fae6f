import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { startFakeProvider } from "../support/fake-provider.ts";
import { javascript, judge, passes, scoresByKey, watch } from "../support/rules.ts";
import { databases, useServer } from "../support/server.ts";
import { until } from "../support/until.ts";

const provider = await startFakeProvider();
afterAll(() => provider.close());

// Each call uses all of its output tokens, at a cent for the hundred, and its input is free.
const usage = { inputTokens: 50, outputTokens: 100, cacheReadTokens: 0, cacheWriteTokens: 0 };
const centJudge = judge({ model: "openai:cent", parameters: { maxOutputTokens: 100 } });
const many = (count) => Array(count).fill({});

describe.each(databases)("spend on %s", (database) => {
  const server = useServer({ database, env: provider.env });
  beforeEach(async () => {
    Object.assign(provider, { reply: () => ({ text: passes, usage }), delayMs: 0 });
    provider.requests.length = 0;
    await server.client.prices.set({ modelPattern: "cent", inputUsdPerMillion: 0, outputUsdPerMillion: 100 });
  });

  test("with 64 calls in flight, spend never passes the cap, which pauses only that evaluator", async () => {
    const waiting = [];
    provider.reply = () =>
      new Promise((answer) => {
        // Nothing is answered until 64 are in flight together.
        if (waiting.push(answer) >= 64) for (const one of waiting) one({ text: passes, usage });
      });
    const watched = await watch(server, centJudge, { weeklyCapUsd: 1.005 });
    const free = await watch(server, javascript("function performEval() { return 1; }"), {
      project: watched.project,
    });
    const runs = await watched.send(...many(300));
    expect(await watched.settled(300)).toMatchObject({ scored: 100, capped: 200, spendUsd: 1 });
    expect(provider.requests).toHaveLength(100);
    expect(provider.requests[0].body).toSatisfy(
      (body) => (body.max_completion_tokens ?? body.max_tokens) === 100,
    );
    expect(await free.settled(300)).toMatchObject({ scored: 300 });
    expect((await watched.status()).problems[0].reason).toMatch(/^\$1\.00 of the weekly cap of \$1\.0/);

    await server.client.rules.update({ rule: watched.rule.id, weeklyCapUsd: 10 });
    await watched.send({});
    expect(await watched.settled(301)).toMatchObject({ scored: 101, capped: 200 });
    await server.client.rules.catchUp({ rule: watched.rule.id });
    expect(await watched.settled(301)).toMatchObject({ scored: runs.length + 1, capped: 0, spendUsd: 3.01 });
  });

  test("a cap that is raised while runs are being judged holds for those runs", async () => {
    const answers = [];
    provider.reply = () => new Promise((answer) => answers.push(answer));
    const watched = await watch(server, centJudge, { weeklyCapUsd: 0.015 });
    await watched.send({}, {}, {});
    await until(() => answers.length === 1);
    await server.client.rules.update({ rule: watched.rule.id, weeklyCapUsd: 1 });
    provider.reply = () => ({ text: passes, usage });
    answers[0]({ text: passes, usage });
    expect(await watched.settled(3)).toMatchObject({ scored: 3, capped: 0 });
  });

  test("a capped judge hands its runs to its fallback", async () => {
    const standby = await server.client.evaluators.create({
      name: "standby",
      definition: javascript("function performEval() { return { rough: 1 }; }"),
    });
    const watched = await watch(server, centJudge, {
      weeklyCapUsd: 0.015,
      fallback: { evaluator: standby.id },
    });
    const runs = await watched.send({}, {});
    await watched.settled(2);
    const keys = async () =>
      (await Promise.all(runs.map((run) => scoresByKey(server, run)))).flatMap(Object.keys).sort();
    await until(async () => (await keys()).length === 2);
    expect(await keys()).toEqual(["correct", "rough"]);
  });

  test("an unpriced model is refused under a cap, and is never reported as free", async () => {
    const local = judge({ model: "openai:home-made" });
    await expect(watch(server, local, { weeklyCapUsd: 1 })).rejects.toThrow(
      "openai:home-made has no known price",
    );
    const watched = await watch(server, local);
    await watched.send({});
    expect(await watched.settled(1)).toMatchObject({ scored: 1, unmeteredCalls: 1 });
    const { days } = await server.client.spend.report({ from: (Date.now() - 86_400_000) * 1000 });
    expect(days[0]).toMatchObject({ model: null, calls: 0, costUsd: 0 });
    expect(days.find(({ model }) => model === "openai:home-made")).toMatchObject({
      calls: 1,
      costUsd: null,
      unmeteredCalls: 1,
    });

    await server.client.spend.setDefaultCap({ weeklyCapUsd: 0.025 });
    await watched.send({});
    expect(await watched.settled(2)).toMatchObject({
      failed: 1,
      problems: [{ reason: expect.stringContaining("no known price") }],
    });
    const byDefault = await watch(server, centJudge);
    await byDefault.send(...many(5));
    expect(await byDefault.settled(5)).toMatchObject({ scored: 2, capped: 3 });
  });
});
