import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { startFakeProvider } from "../support/fake-provider.ts";
import { databases, useServer } from "../support/server.ts";
import { until } from "../support/until.ts";
import { makeDataset, replay, responsesIn } from "./replay.ts";

const provider = await startFakeProvider();
afterAll(() => provider.close());

function prefersMorePlease(request) {
  const [a, b] = responsesIn(request).map((text) => text.split("please").length);
  const winner = request.text.includes("Shorter") ? "A" : a > b ? "A" : a < b ? "B" : "tie";
  return JSON.stringify({ reasoning: `${a - 1} against ${b - 1}`, winner });
}

describe.each(databases)("plumbline pairwise on %s", (database) => {
  const server = useServer({
    database,
    env: { ...provider.env, PLUMBLINE_JUDGE_MODEL: "openai:gpt-4o-mini" },
  });
  const made = {};
  const says = (count) => ({ outputs: { answer: `Pay${" please".repeat(count)}` } });
  const pairwise = async (...args) => JSON.parse((await server.cli(["pairwise", ...args, "--json"])).stdout);

  beforeAll(async () => {
    made.dataset = await makeDataset(server, "sums", 20);
    made.curt = await replay(server, made.dataset, "curt", () => says(1));
    made.kind = await replay(server, made.dataset, "kind", (index) => says(index < 16 ? 2 : index % 2), {
      metadata: { model: "gpt-4.1" },
    });
    made.gushing = await replay(server, made.dataset, "gushing", () => says(3));
  });
  beforeEach(() => {
    provider.reply = prefersMorePlease;
    provider.requests.length = 0;
  });

  test("each criterion is judged blind and in both orders, with its spend and traces", async () => {
    const report = await pairwise("curt", "kind", "--criteria", "Politer", "--criteria", "Shorter");
    expect(report).toMatchObject({
      wins: 16,
      ties: 2,
      losses: 2,
      missing: 0,
      winRate: 0.85,
      consistency: 1,
      verdict: "higher",
    });
    expect(report.length).toMatchObject({ n: 18, longerRate: 1 });
    expect(report.matchups[1]).toMatchObject({
      ties: 20,
      consistency: 0,
      position: { alwaysFirst: 20 },
      verdict: "undecided",
    });
    expect(report.warnings).toEqual([
      expect.stringContaining('same family as gpt-4.1 in "kind"'),
      expect.stringContaining("favours one position"),
    ]);
    expect(provider.requests).toHaveLength(80);
    expect(
      provider.requests.filter(({ text }) => /curt|kind|baseline|candidate|It is \d/.test(text)),
    ).toEqual([]);

    const { id, baseline, candidate } = report;
    const { pairs } = await server.client.pairwise.pairs({
      id,
      baseline,
      candidate,
      criterion: "Politer",
      outcome: "baseline",
    });
    expect(pairs.map(({ inputPreview }) => inputPreview)).toEqual([
      "What is 16 plus 16?",
      "What is 18 plus 18?",
    ]);
    expect((await server.client.runs.get({ id: pairs[0].judgements[0].traceId })).outputPreview).toContain(
      "against",
    );
    const { payers } = await server.client.spend.report({});
    expect(report.spendUsd).toBeGreaterThan(0);
    expect(payers.find(({ purpose }) => purpose === "pairwise").costUsd).toBeCloseTo(report.spendUsd, 9);
  });

  test("three experiments are ranked", async () => {
    const { stdout } = await server.cli(["pairwise", "kind", "curt", "gushing", "--criteria", "Politer"]);
    expect(stdout).toMatch(
      /gushing against curt +20\/0\/0.*Ranking: Politer.*\ngushing +\+.*\nkind .*\ncurt +-/s,
    );
  });

  test("pairs with other inputs or a failed run are left out, and other shapes are flagged", async () => {
    const odd = [
      { inputs: { question: "Something else" } },
      { error: "boom" },
      null,
      { outputs: { reply: ["please"] } },
    ];
    await replay(server, made.dataset, "odd", (index) =>
      index < 4 ? odd[index] : { ...says(2), inputs: { inputs: made.dataset.examples[index].inputs } },
    );
    const report = await pairwise(
      "curt",
      "odd",
      "--criteria",
      "Politer",
      "--model",
      "anthropic:claude-haiku-4-5",
    );
    expect(report).toMatchObject({ wins: 16, ties: 1, missing: 3 });
    expect(provider.requests).toHaveLength(34);
    for (const cause of [
      "different inputs",
      "The app failed",
      "no finished run",
      "In 1 pair the outputs have different shapes",
    ])
      expect(report.warnings.join("\n")).toContain(cause);
  });

  test("an outage is waited out, and a judge that cannot be reached is an error", async () => {
    provider.reply = (request) =>
      provider.requests.length <= 3 ? { status: 503, body: {} } : prefersMorePlease(request);
    expect(await pairwise("curt", "gushing", "--criteria", "Politer")).toMatchObject({
      wins: 20,
      missing: 0,
    });
    provider.reply = () => ({ status: 401, body: { error: { message: "Bad key" } } });
    const refused = await server.cli(["pairwise", "curt", "gushing", "--criteria", "Politer"]);
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("No pair was judged") });
    expect((await server.cli(["pairwise", "curt", "curt", "--criteria", "Politer"])).stderr).toContain(
      "with itself",
    );
  });

  test("judging goes on after a restart", async () => {
    provider.reply = () => new Promise(() => {});
    const { id } = await server.client.pairwise.start({
      experiments: ["curt", "gushing"],
      criteria: ["Politer"],
    });
    await until(() => provider.requests.length === 40);
    await server.stop();
    provider.reply = prefersMorePlease;
    await server.start();
    await until(async () => (await server.client.pairwise.get({ id })).waiting === 0);
    expect((await server.client.pairwise.get({ id })).matchups).toMatchObject([{ wins: 20, n: 20 }]);
  });
});
