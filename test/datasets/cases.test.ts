import { describe, expect, test } from "vitest";
import { collect, makeRun } from "../support/runs.ts";
import { databases, useServer } from "../support/server.ts";
import { contentOf, datasetsCommand, imported } from "./files.ts";

describe.each(databases)("datasets on %s", (database) => {
  const server = useServer({ database });
  const command = (...args) => datasetsCommand(server, ...args);

  test("pages of 250 examples made in one call drop no row", async () => {
    const { id } = await server.sdk.createDataset("paged");
    const numbers = Array.from({ length: 250 }, (_, n) => n);
    await server.sdk.createExamples(numbers.map((n) => ({ dataset_id: id, inputs: { n } })));
    const page = (query) => server.call("GET", `/examples?dataset=${id}&${query}`);
    const paged = (
      await Promise.all([0, 100, 200].map((offset) => page(`limit=100&offset=${offset}`)))
    ).flat();
    expect(paged.map(({ inputs }) => inputs.n)).toEqual(numbers);
    expect(new Set(paged.map((example) => example.id)).size).toBe(250);
    expect(await page("limit=1000")).toEqual(paged);
  });

  test("escaped Chinese is found, and shown as characters", async () => {
    await imported(server, '{"q":"\\u8bf7\\u9000\\u6b3e"}\n{"q":"other"}', {
      name: "scripts",
      inputs: ["q"],
    });
    const { examples } = await command("show", "scripts", "--search", "退款", "--json");
    expect(examples).toMatchObject([{ inputPreview: "请退款" }]);
    expect(await command("show", "scripts")).toContain("请退款");
  });

  test("a big integer keeps its digits from a trace to a dataset, its exports and their import", async () => {
    const run = JSON.stringify(
      makeRun({ session_name: "orders", inputs: { order: "BIG" }, outputs: { echo: "BIG" } }),
    );
    await server.call("POST", "/runs", run.replaceAll('"BIG"', "9007199254740993"));
    await command("from-traces", "orders", "--name", "orders", "--copy-outputs");
    const { id } = await imported(server, await command("export", "orders"));
    for (const path of [
      `/datasets/${id}/jsonl`,
      `/datasets/${id}/csv`,
      `/datasets/${id}/openai_ft`,
      `/examples?dataset=${id}`,
    ])
      expect((await server.request("GET", path)).text.match(/9007199254740993/g), path).toHaveLength(2);
  });

  test("a 15 MB output joins a dataset whole, lists carry a preview, and the limit is the runs' own", async () => {
    const answer = "long text ".repeat(1_572_864);
    const run = makeRun({ session_name: "large", outputs: { answer } });
    await server.call("POST", "/runs", run);
    const { id } = await server.client.datasets.create({ name: "large" });
    await server.client.examples.add({ dataset: id, examples: [{ sourceRunId: run.id, copyOutputs: true }] });
    expect((await contentOf(server, id))[0].outputs.answer === answer).toBe(true);
    expect(JSON.stringify(await server.client.examples.list({ dataset: id })).length).toBeLessThan(2000);
    const over = await server.request("POST", "/examples", {
      dataset_id: id,
      inputs: { text: answer.repeat(3) },
    });
    expect([over.status, over.body.detail]).toEqual([413, expect.stringContaining("limit of 32 MB")]);
  });

  test("a filter's traces become examples once, without references unless asked", async () => {
    const start = (hour) => new Date(Date.UTC(2026, 2, 1, hour)).toISOString();
    const post = ["a", "b", "a", "a"].map((name, n) =>
      makeRun({ session_name: "past", name, inputs: { n }, start_time: start(n) }),
    );
    await server.call("POST", "/runs/batch", { post });
    const backtest = ["from-traces", "past", "--name", "backtest", "--filter", 'eq(name, "a")', "--json"];
    expect(await command(...backtest, "--limit", "2")).toMatchObject({ examples: 2, hasMore: true });
    const { id, ...again } = await command(...backtest, "--append", "--split", "older");
    expect(again).toMatchObject({ examples: 1, alreadyThere: 2, hasMore: false });
    expect(await collect(server.sdk.listExamples({ datasetId: id }))).toMatchObject([
      { inputs: { n: 2 }, outputs: null, source_run_id: post[2].id },
      { inputs: { n: 3 } },
      { inputs: { n: 0 }, metadata: { dataset_split: ["older"] } },
    ]);
    const none = await server.cli([
      "datasets",
      "from-traces",
      "past",
      "--name",
      "none",
      "--search",
      "absent",
    ]);
    expect(none).toMatchObject({ code: 2, stderr: expect.stringContaining("No run matches") });
    expect(await server.sdk.hasDataset({ datasetName: "none" })).toBe(false);
  });

  test("the commands tag, compare, export an earlier version and guard experiments", async () => {
    const { id } = await imported(server, "q\nfirst", { name: "growing", inputs: ["q"] });
    await command("tag", "growing", "v1");
    await imported(server, "q\nsecond", { name: "growing", inputs: ["q"], append: true });
    expect(await command("versions", "growing")).toMatch(/latest\n.*v1\n$/);
    expect(await command("diff", "growing", "v1")).toMatch(/^added +\S{36}\n1 added, 0 modified, 0 removed/);
    expect(await command("export", "growing", "--as-of", "v1")).toMatch(/^.*"first".*\n$/);
    expect(await command("list")).toMatch(/growing +2 +0/);
    await server.sdk.createProject({ projectName: "on growing", referenceDatasetId: id });
    expect((await server.cli(["datasets", "delete", "growing"])).stderr).toContain("has 1 experiment");
    await command("delete", "growing", "--with-experiments");
    expect(await command("list")).not.toContain("growing");
  });
});
