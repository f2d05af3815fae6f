import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { evaluate } from "langsmith/evaluation";
import { describe, expect, test } from "vitest";
import { ensurePython, runPython } from "../support/python.ts";
import { collect } from "../support/runs.ts";
import { databases, useServer } from "../support/server.ts";
import { makeDataset } from "./replay.ts";

describe.each(databases)("experiments from the SDKs on %s", (database) => {
  const server = useServer({ database });

  async function expectResults(dataset, [baseline, candidate]) {
    const { metrics, warnings, ...sides } = await server.client.experiments.compare({ baseline, candidate });
    expect(metrics).toMatchObject([{ key: "polite", n: 8, difference: 1, verdict: "higher" }]);
    expect(warnings).toEqual([]);
    expect(sides.baseline.summaryScores).toMatchObject([{ key: "rows", score: 8 }]);
    expect(sides.candidate.progress).toMatchObject({ finishedRuns: 8, failedRuns: 0, isComplete: true });
    const [{ id }] = await server.call("GET", `/datasets/${dataset.id}/comparative`);
    const { matchups } = await server.client.pairwise.get({ id });
    expect(matchups).toMatchObject([
      { criterion: "longer", wins: 8, missing: 0, consistency: null, candidate: sides.candidate.id },
    ]);
    return sides;
  }

  test("Python: summary scores, a retry of the failed row, and comparative evaluation", async () => {
    const dataset = await makeDataset(server, "python", 8);
    const { names, failed, answers } = await runPython(server, "experiments.py");
    expect([failed, answers]).toEqual([1, Array(8).fill("The answer is not known")]);
    await expectResults(dataset, names);
  });

  test("JavaScript: the same, and the rows through the second version of the API", async () => {
    const dataset = await makeDataset(server, "javascript", 8);
    const client = server.sdk;
    const polite = ({ outputs }) => ({ key: "polite", score: outputs.answer.length > 5 });
    const options = { client, data: dataset.name, evaluators: [polite] };
    const flaky = new Set(["What is 2 plus 2?"]);
    const wordy = ({ question }) => {
      if (flaky.delete(question)) throw new Error("The model took too long");
      return { answer: "The answer is not known" };
    };
    const first = await evaluate(() => ({ answer: "No" }), {
      ...options,
      summaryEvaluators: [({ runs }) => ({ key: "rows", score: runs.length })],
    });
    const second = await evaluate(wordy, options);
    await client.awaitPendingTraceBatches();
    const names = [first.experimentName, second.experimentName];

    const exampleIds = (await server.cli(["experiments", "failed", names[1]])).stdout.trim().split("\n");
    expect(exampleIds).toEqual([dataset.examples[2].id]);
    await evaluate(wordy, {
      ...options,
      data: client.listExamples({ datasetId: dataset.id, exampleIds }),
      experiment: await client.readProject({ projectName: names[1] }),
    });
    await client.awaitPendingTraceBatches();

    const longer = ({ runs }) => ({
      key: "longer",
      scores: Object.fromEntries(runs.map(({ id, outputs }) => [id, outputs?.answer?.length ?? 0])),
    });
    await evaluate(names, { client, evaluators: [longer] });
    await client.awaitPendingTraceBatches();
    const { baseline, candidate } = await expectResults(dataset, names);

    const query = (fields) =>
      collect(
        client.datasets.experimentRuns.query(dataset.id, {
          experiment_ids: [baseline.id, candidate.id],
          ...fields,
        }),
      );
    const rows = await query({ page_size: 3, selects: ["OUTPUTS"], sort: { by: "feedback.polite" } });
    expect(rows.map(({ runs }) => runs.map(({ outputs }) => outputs.answer))).toEqual(
      Array(8).fill(["No", "The answer is not known"]),
    );
    const filtered = await query({ filters: { [candidate.id]: ['eq(status, "error")'] } });
    expect(filtered.map(({ id }) => id)).toEqual(exampleIds);
  });
});

describe("experiments from the test runners' plug-ins", () => {
  const server = useServer();
  const binary = (name) => resolve("node_modules/.bin", name);
  const commands = {
    vitest: () => [binary("vitest"), "run"],
    jest: () => [
      binary("jest"),
      "--config",
      JSON.stringify({ rootDir: ".", testMatch: ["**/jest.spec.cjs"], transform: {} }),
    ],
    pytest: () => [ensurePython(), "-m", "pytest", "-p", "no:cacheprovider"],
  };

  test.each(Object.keys(commands))(
    "%s: two runs of a suite are two experiments that can be compared",
    async (dataset) => {
      const [file, ...args] = commands[dataset]();
      const options = {
        cwd: "test/experiments/plug-ins",
        env: { PATH: process.env.PATH, NO_COLOR: "1", ...server.sdkEnvironment },
      };
      for (let round = 0; round < 2; round++) {
        const output = await new Promise((done) =>
          execFile(file, args, options, (_, stdout, stderr) => done(stdout + stderr)),
        );
        expect(output).toMatch(/1 failed\W+2 passed/);
      }
      const [candidate, baseline] = (await server.client.experiments.list({ dataset })).experiments;
      const { metrics, ...sides } = await server.client.experiments.compare({
        baseline: baseline.id,
        candidate: candidate.id,
      });
      expect(metrics).toMatchObject(
        ["even", "pass"].map((key) => ({ key, n: 3, candidate: expect.closeTo(2 / 3), difference: 0 })),
      );
      for (const { progress } of [sides.baseline, sides.candidate])
        expect(progress).toMatchObject({ finishedRuns: 3, isComplete: true });
    },
  );
});
