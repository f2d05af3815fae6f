import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { collect, makeRun } from "../support/runs.ts";
import { databases, useServer } from "../support/server.ts";
import { datasetsCommand, imported, saved } from "./files.ts";

const readCsv = (text) => parse(text, { columns: true, bom: true });

describe.each(databases)("exporting on %s", (database) => {
  const server = useServer({ database });
  const exported = (...args) => datasetsCommand(server, "export", ...args);

  test("export then import gives the same dataset", async () => {
    const inputsSchema = { type: "object", required: ["q"] };
    const { id } = await server.sdk.createDataset("whole", {
      description: "All of it",
      inputsSchema,
      metadata: { team: "a" },
    });
    const photo = { mimeType: "image/png", data: new Uint8Array([0, 255, 13, 10]) };
    await server.sdk.createExamples([
      {
        dataset_id: id,
        inputs: { q: "a\u0000b\n退" },
        metadata: { n: [1] },
        split: ["x, y", "z"],
        attachments: { photo },
      },
    ]);
    await imported(server, '{"inputs": {"q": 9007199254740993, "f": 1.0}, "outputs": {}}', {
      name: "whole",
      append: true,
    });

    const file = saved(server, "copy.jsonl", "");
    await exported("whole", "-o", file);
    const original = readFileSync(file, "utf8");
    expect(original).toContain('{"q": 9007199254740993, "f": 1.0}');
    const copy = await datasetsCommand(server, "import", file, "--json");
    const withoutIds = (text) => text.replace(/^\{"id":"[^"]+"/gm, "");
    expect(withoutIds(await exported("copy"))).toBe(withoutIds(original));
    expect(await server.sdk.readDataset({ datasetId: copy.id })).toMatchObject({
      description: "All of it",
      metadata: { team: "a" },
      inputs_schema_definition: inputsSchema,
    });
    const [first] = await collect(server.sdk.listExamples({ datasetId: copy.id, includeAttachments: true }));
    expect(first.metadata).toEqual({ n: [1], dataset_split: ["x, y", "z"] });
    expect(new Uint8Array(await (await fetch(first.attachments.photo.presigned_url)).arrayBuffer())).toEqual(
      photo.data,
    );

    // Where its ids are free, it keeps them too.
    await datasetsCommand(server, "delete", "whole");
    await datasetsCommand(server, "import", file, "--name", "restored");
    expect(await exported("restored")).toBe(original);
  });

  test("in CSV, text never becomes a formula and numbers stay numbers", async () => {
    const lines = '{"q":"=1+1","n":-2,"@k":{"a":[1]}}\n{"q":"x;=2","n":-9007199254740993,"a":false}';
    await imported(server, lines, { name: "sheet", inputs: ["q", "n"], outputs: ["a"] });
    const text = await exported("sheet", "--format", "csv");
    expect(text).toContain('"x;=2"');
    expect(readCsv(text)).toMatchObject([
      { input_q: "'=1+1", input_n: "-2", output_a: "", "metadata_@k": '{"a":[1]}', splits: "base" },
      { input_n: "-9007199254740993", output_a: "false", "metadata_@k": "" },
    ]);
  });

  test("an export for fine-tuning is in OpenAI's chat format, whoever wrote the messages", async () => {
    const { id } = await server.sdk.createDataset("chats", { dataType: "chat" });
    const call = { type: "tool_use", id: "c1", name: "track", input: { order: 7 } };
    await server.sdk.createExamples([
      {
        dataset_id: id,
        inputs: { messages: [{ type: "human", content: "Where?" }] },
        outputs: { role: "assistant", content: [call] },
      },
      { dataset_id: id, inputs: { q: "Hi" }, outputs: { a: "Hello" } },
      { dataset_id: id, inputs: { q: "No reference" } },
    ]);
    const toolCall = { id: "c1", type: "function", function: { name: "track", arguments: '{"order":7}' } };
    expect(await server.sdk.readDatasetOpenaiFinetuning({ datasetId: id })).toEqual([
      {
        messages: [
          { role: "user", content: "Where?" },
          { role: "assistant", content: null, tool_calls: [toolCall] },
        ],
      },
      {
        messages: [
          { role: "user", content: "Hi" },
          { role: "assistant", content: "Hello" },
        ],
      },
    ]);
  });

  test("scores of 0, false and none export as 0, 0 and empty, and their key sorts and filters", async () => {
    const key = "tone, v1.2";
    const start = (index) => new Date(Date.UTC(2026, 2, 1, index)).toISOString();
    const runs = [0, 1, 2, 3].map((index) =>
      makeRun({ session_name: "toned", name: `r${index}`, start_time: start(index) }),
    );
    await server.call("POST", "/runs/batch", { post: runs });
    for (const [index, score] of [
      [0, 0],
      [1, false],
      [3, 0.5],
    ])
      await server.call("POST", "/feedback", { run_id: runs[index].id, key, score });
    const rows = async (...args) =>
      readCsv((await server.cli(["traces", "export", "toned", "--csv", ...args])).stdout);
    expect((await rows()).map((row) => row[key])).toEqual(["0", "0", "", "0.5"]);
    const zero = `and(eq(feedback_key, "${key}"), eq(feedback_score, 0))`;
    expect((await rows("--filter", zero)).map(({ name }) => name)).toEqual(["r0", "r1"]);
    const sorted = await server.client.runs.list({
      project: "toned",
      order: { by: "score", key, descending: true },
    });
    expect([sorted.runs[0].name, sorted.runs[3].name]).toEqual(["r3", "r2"]);
  });

  test("an experiment's rows carry the references that it ran against", async () => {
    const { id } = await imported(server, "q,a\nhi,old", { inputs: ["q"], outputs: ["a"] });
    const [example] = await collect(server.sdk.listExamples({ datasetId: id }));
    await server.sdk.createProject({ projectName: "trial", referenceDatasetId: id });
    const run = makeRun({ session_name: "trial", reference_example_id: example.id });
    await server.call("POST", "/runs/batch", { post: [run] });
    await server.call("POST", "/feedback", { run_id: run.id, key: "name", value: "polite" });
    await server.sdk.updateExample({ id: example.id, dataset_id: id, outputs: { a: "new" } });
    expect(readCsv((await server.request("GET", "/traces/export/csv?project=trial")).text)).toMatchObject([
      {
        output_answer: "It left today.",
        reference_a: "old",
        "name (score)": "polite",
        example_id: example.id,
        cost_usd: "",
      },
    ]);
  });
});
