import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { startFakeProvider } from "../support/fake-provider.ts";
import { javascript } from "../support/rules.ts";
import { databases, useServer } from "../support/server.ts";
import { until } from "../support/until.ts";
import { declarePassFail, makeDataset, responsesIn } from "./replay.ts";

const provider = await startFakeProvider();
afterAll(() => provider.close());

const numberIn = ({ text }) => Number(/What is (\d+)/.exec(text)[1]);
const adds = (request) => `It is ${2 * numberIn(request)}`;
const prompt = { messages: [{ role: "user", text: "Answer: {{question}}" }] };

const check = `function performEval(run, example) {
  const answer = run.outputs?.output;
  if (answer === undefined) return null;
  const comment = answer.includes("cannot") ? "Refuses a harmless question" : "Arithmetic slip: gave " + answer;
  return answer === example.outputs.answer ? { correct: 1 } : { correct: 0, comment };
}`;

describe.each(databases)("experiments that the server runs on %s", (database) => {
  const server = useServer({
    database,
    env: { ...provider.env, PLUMBLINE_JUDGE_MODEL: "anthropic:claude-haiku-4-5" },
  });
  const json = async (...args) => {
    const { code, stdout, stderr } = await server.cli([...args, "--json"]);
    return { code, stderr, ...JSON.parse(stdout || "{}") };
  };
  const finished = async (experiment) => {
    await until(
      async () => (await server.client.experiments.pending({ experiments: [experiment] })).pending === 0,
    );
    return server.client.experiments.get({ experiment });
  };

  beforeAll(async () => {
    await declarePassFail(server, "correct");
    await makeDataset(server, "sums", 40, (index) => ({ split: index < 20 ? "easy" : "hard" }));
    await server.sdk.updateDatasetTag({ datasetName: "sums", asOf: new Date(), tag: "v1" });
    await server.client.evaluators.create({ name: "correct", definition: javascript(check) });
    await server.client.rules.create({
      name: "correct",
      dataset: "sums",
      evaluator: "correct",
      samplingRate: 1,
    });
  });
  beforeEach(() => {
    provider.reply = adds;
    provider.requests.length = 0;
  });

  test("can we ship the cheaper model?", async () => {
    const file = join(server.dataDirectory, "prompt.txt");
    writeFileSync(file, "Answer: {{question}}");
    await server.sdk.createExample({ dataset_name: "sums", inputs: { question: "Added after the tag" } });
    const run = (name, model) =>
      json(
        "experiments",
        "run",
        "sums",
        "--prompt-file",
        file,
        "--dataset-version",
        "v1",
        "--repetitions",
        "3",
        "--name",
        name,
        "--model",
        model,
      );

    expect(await run("current", "openai:gpt-4o")).toMatchObject({
      progress: { finishedRuns: 120, isComplete: true },
      metrics: [{ mean: 1, n: 40 }],
    });
    const cheaply = (request) => {
      const number = numberIn(request);
      return number < 26 ? adds(request) : number < 32 ? "I cannot help" : `It is ${number}`;
    };
    provider.reply = (request) =>
      numberIn(request) === 3 ? { status: 400, body: { error: { message: "Rejected" } } } : cheaply(request);
    expect((await run("cheaper", "openai:gpt-4o-mini")).progress).toMatchObject({ failedRuns: 3 });

    provider.reply = cheaply;
    provider.requests.length = 0;
    expect(await json("experiments", "retry", "cheaper")).toMatchObject({
      progress: { failedRuns: 0, finishedRuns: 120 },
      gaps: [],
    });
    expect(provider.requests.map(numberIn)).toEqual([3, 3, 3]);

    const { metrics, resources } = await json("compare", "current", "cheaper", "--by", "split");
    expect(metrics).toMatchObject([
      { slice: null, n: 40, difference: expect.closeTo(-0.35), judgement: "worse" },
      { slice: "easy", verdict: "undecided" },
      { slice: "hard", difference: expect.closeTo(-0.7), judgement: "worse" },
    ]);
    expect(resources.find(({ key }) => key === "cost")).toMatchObject({ n: 40, judgement: "better" });

    const { groups } = await server.client.experiments.failures({ experiment: "cheaper" });
    expect(groups.map(({ terms, exampleIds }) => [terms[0], exampleIds.length])).toEqual([
      ["arithmetic", 8],
      ["harmless", 6],
    ]);

    provider.reply = (request) => {
      const [a, b] = responsesIn(request).map((text) => text.startsWith("It is"));
      return JSON.stringify({ reasoning: "Compared the openings.", winner: a === b ? "tie" : a ? "A" : "B" });
    };
    expect(await json("pairwise", "current", "cheaper", "--criteria", "Direct")).toMatchObject({
      losses: 6,
      ties: 34,
      warnings: [],
    });

    const refused = await server.cli([
      "gate",
      "current",
      "cheaper",
      "--no-drop",
      "correct",
      "--tolerance",
      "0.1",
    ]);
    expect(refused).toMatchObject({ code: 1, stdout: expect.stringContaining("## Gate: fail") });
    provider.reply = adds;
    await run("rerun", "openai:gpt-4o");
    expect(
      await json("gate", "current", "rerun", "--no-drop", "correct", "--tolerance", "0.1"),
    ).toMatchObject({ code: 0, result: "pass" });
  });

  test("a run outlasts an outage and a restart, once for each example, with its trace and spend", async () => {
    const spent = async () =>
      (await server.client.spend.report({})).payers.find(({ purpose }) => purpose === "experiment")
        ?.costUsd ?? 0;
    const before = await spent();
    provider.reply = () =>
      provider.requests.length <= 8 ? { status: 503, body: {} } : new Promise(() => {});
    const { id } = await server.client.experiments.run({
      dataset: "sums",
      splits: ["easy"],
      prompt,
      model: "openai:gpt-4o-mini",
    });
    await until(() => provider.requests.length > 8);
    await expect(server.client.experiments.retry({ experiment: id })).rejects.toThrow("still running");
    await server.stop();
    provider.reply = adds;
    await server.start();
    const { progress, costUsd } = await finished(id);
    expect(progress).toMatchObject({ expectedRuns: 20, finishedRuns: 20, failedRuns: 0 });
    expect((await server.client.projects.get({ project: id })).traceCount).toBe(20);
    expect((await spent()) - before).toBeCloseTo(20 * costUsd.mean, 9);
  });

  test("what cannot work is refused before any call", async () => {
    const start = (fields) =>
      server.client.experiments.run({ dataset: "sums", prompt, model: "openai:gpt-4o", ...fields });
    await expect(start({ prompt: { messages: [{ role: "user", text: "{{query}}" }] } })).rejects.toThrow(
      /"query".*have: question/,
    );
    await expect(start({ model: undefined })).rejects.toThrow("names no model");
    await expect(start({ splits: ["none"] })).rejects.toThrow("has no examples");
    expect(provider.requests).toEqual([]);
  });
});
