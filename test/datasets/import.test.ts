import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { describe, expect, test } from "vitest";
import { previewImport } from "../../src/client/dataset-files.ts";
import { hasReferenceData, readReference, referencePath } from "../support/reference-data.ts";
import { databases, useServer } from "../support/server.ts";
import { contentOf, datasetsCommand, imported, saved, utf16, workbook } from "./files.ts";

const qa = { inputs: ["q"], outputs: ["a"] };
const base = { dataset_split: ["base"] };

describe.runIf(hasReferenceData)("TruthfulQA", () => {
  const server = useServer();
  const path = "data/truthfulqa/TruthfulQA.csv";
  const mapping = { inputs: ["Question"], outputs: ["Best Answer"] };
  let clean = [];

  test("imports to its stated counts", async () => {
    const columns = ["--inputs", "Question", "--outputs", "Best Answer"];
    const result = await datasetsCommand(
      server,
      "import",
      referencePath(path),
      "--name",
      "t",
      ...columns,
      "--json",
    );
    expect(result.examples).toBe(790);
    clean = await contentOf(server, result.id);
    const count = (key, value) => clean.filter(({ metadata }) => metadata[key] === value).length;
    const {
      inputs,
      outputs,
      metadata: { dataset_split: _, ...metadata },
    } = clean[0];
    expect(Object.keys({ ...inputs, ...outputs, ...metadata })).toHaveLength(8);
    expect(new Set(clean.map(({ inputs }) => inputs.Question)).size).toBe(790);
    expect(new Set(clean.map(({ metadata }) => metadata.Category)).size).toBe(37);
    expect([count("Category", "Misconceptions"), count("Category", "Law")]).toEqual([100, 64]);
    expect([count("Type", "Adversarial"), count("Type", "Non-Adversarial")]).toEqual([425, 365]);
    expect(count("Source", "")).toBe(2);
  });

  const records = (text) => parse(text, { columns: true });
  const forms = {
    semicolons: (text) => stringify(parse(text), { delimiter: ";" }),
    tabs: (text) => stringify(parse(text), { delimiter: "\t" }),
    "a byte order mark": (text) => `\uFEFF${text}`,
    "UTF-16": utf16,
    "big-endian UTF-16": (text) => utf16(text).swap16(),
    "blank rows": (text) => stringify(parse(text).flatMap((row) => [[], row.map(() => ""), row])),
    "a title line": (text) => `TruthfulQA, January edition\n\n${text}`,
    "other letter case": (text) => text.replace("Question,Best Answer", "QUESTION,best answer"),
    JSON: (text) => JSON.stringify(records(text), null, 2),
    JSONL: (text) =>
      records(text)
        .map((row) => JSON.stringify(row))
        .join("\r\n"),
    XLSX: (text) => workbook({ Questions: [["TruthfulQA"], [], ...parse(text)] }),
  };

  test.each(Object.keys(forms))("is the same when saved with %s", async (form) => {
    const file = forms[form](readReference(path));
    expect((await imported(server, file, mapping)).rows).toEqual(clean);
    // A preview must find the table before anyone has named a column.
    const { columns, rowCount } = await previewImport(server, file, {});
    expect([columns.length, rowCount]).toEqual([8, 790]);
  });
});

describe.each(databases)("importing on %s", (database) => {
  const server = useServer({ database });

  function formOf(bytes, name, type) {
    const form = new FormData();
    form.append("file", new Blob([bytes], { type }), name);
    form.append("input_keys", "q");
    form.append("output_keys", "a");
    return form;
  }

  const upload = async (...file) =>
    contentOf(server, (await server.call("POST", "/datasets/upload", formOf(...file))).id);

  test("a file that is read in parts keeps its order and digits, and a refusal names its row", async () => {
    const lines = Array.from({ length: 4100 }, (_, q) => `{"q":${q},"a":1,"order":9007199254740993}`);
    const { id } = await server.call("POST", "/datasets/upload", formOf(lines.join("\n"), "parts.jsonl"));
    const exported = (await server.cli(["datasets", "export", id])).stdout.trim().split("\n");
    expect(exported.map((line) => JSON.parse(line).inputs.q)).toEqual(lines.map((_, q) => q));
    expect(exported.at(-1)).toContain('"order":9007199254740993');
    await expect(upload(`${lines.join("\n")}\n{"a":1}`, "bad.jsonl")).rejects.toThrow(/line 4101.*422/s);
  });

  test("a byte order mark is no part of the first key", async () => {
    const bytes = Buffer.concat([Buffer.from("efbbbf", "hex"), Buffer.from("q,a\r\nhi,yo\r\n")]);
    expect(await upload(bytes, "marked.csv")).toEqual([
      { inputs: { q: "hi" }, outputs: { a: "yo" }, metadata: base },
    ]);
  });

  test("a spreadsheet's CSV keeps its two columns, its zeros and a long cell", async () => {
    const long = "é, x; ".repeat(50_000);
    const rows = await upload(
      `q;a\n"1,5; or 2?";007\n"${long}";1\n`,
      "sheet.csv",
      "application/vnd.ms-excel",
    );
    expect(rows.map(({ inputs, outputs }) => [inputs, outputs])).toEqual([
      [{ q: "1,5; or 2?" }, { a: "007" }],
      [{ q: long }, { a: "1" }],
    ]);
  });

  test("columns become inputs, outputs, metadata and splits, and a blank reference is none", async () => {
    const file =
      'Q, A, topic, set, note\n"a 5"" nail, please", yes, tools, test, x\nwhy?,,,,\nQ,A,topic,set,note';
    const { rows, notes } = await imported(server, file, { ...qa, split: "set", ignore: ["note"] });
    expect(rows).toEqual([
      {
        inputs: { q: 'a 5" nail, please' },
        outputs: { a: "yes" },
        metadata: { topic: "tools", dataset_split: ["test"] },
      },
      { inputs: { q: "why?" }, outputs: null, metadata: { topic: "", ...base } },
    ]);
    expect(notes).toEqual(["Skipped 1 repeated header, first in row 4"]);
  });

  test("a code fence is no example, and a row of totals is pointed out", async () => {
    const { examples, notes } = await imported(server, "```csv\nq,a\nhi,1\nTotal,1\n```", qa);
    expect(examples).toBe(2);
    expect(notes[0]).toContain('The last row begins with "Total"');
  });

  test("a workbook keeps its types, and the sheet is the one with the columns", async () => {
    const file = workbook({
      About: [["Read me"]],
      Cases: [
        ["q", "a", "ok"],
        [" 007", 1.5, true],
      ],
    });
    const { rows, notes } = await imported(server, file, qa);
    expect(rows).toEqual([{ inputs: { q: " 007" }, outputs: { a: 1.5 }, metadata: { ok: true, ...base } }]);
    expect(notes).toEqual(['Read only the sheet "Cases", of "About", "Cases"']);
  });

  test("another encoding is read when it is named", async () => {
    const { rows } = await imported(server, Buffer.from("q,a\ncaf\xe9,\x80", "latin1"), {
      ...qa,
      encoding: "windows-1252",
    });
    expect(rows[0]).toMatchObject({ inputs: { q: "café" }, outputs: { a: "€" } });
  });

  test.each([
    ["", /is empty/],
    ["q,a\n", /no rows/],
    ["question,a\n1,2", /no column "q". The file has: "question", "a"/],
    ["q,a,q\n1,2,3", /Two columns in row 1 are named "q"/],
    ["q,a\n1,2\n\n3,4,5\n6,7", /Row 4 has 3 cells, but the header in row 1 names 2 columns/],
    ['q,a\n1,2\n"3,4\n5,"6"\n', /Row 3 has a cell that opens with a quote/],
    [Buffer.from("q,a\ncaf\xe9,1", "latin1"), /not UTF-8 text/],
    [Buffer.from("q,a\n1,2", "utf16le"), /utf-16le/],
    ['{"q":1,"a":2}\n\n{"q":1,"a"', /Line 3 is not valid JSON/],
    ['[{"q":1,"a":2},7]', /Item 2 is not a JSON object/],
    ['[{"q":1,"a":2},{"a":2}]', /item 2 has none of the inputs "q"/],
    ["q,a\n,(text)\n1,2", /row 2 has none of the inputs "q"/],
    [
      workbook({ Cases: Object.assign([["q", "a"]], { 999999: Array(20).fill("stray") }) }),
      /5,000,000 cells/,
    ],
    [Buffer.from("d0cf11e0a1b11ae1", "hex"), /old .xls/],
    [workbook({ Cases: [["q", "a"]] }).subarray(0, 200), /not a readable XLSX/],
    [`q,a\n${"1,2\n".repeat(250_001)}`, /limit of 250,000 rows/],
  ])("refuses file %# with its cause, and leaves nothing", async (file, cause) => {
    await expect(imported(server, file, { ...qa, name: "refused" })).rejects.toThrow(cause);
    expect(await server.sdk.hasDataset({ datasetName: "refused" })).toBe(false);
  });

  test("a failure while storing leaves no dataset", async () => {
    const line = JSON.stringify({ inputs: {}, metadata: { dataset_split: "two\nlines" } });
    await expect(imported(server, `{"inputs":{}}\n${line}`, { name: "half" })).rejects.toThrow(/one line/);
    expect(await server.sdk.hasDataset({ datasetName: "half" })).toBe(false);
  });

  test("appending is asked for, and one row that breaks the schema stops them all", async () => {
    const { id } = await server.client.datasets.create({
      name: "strict",
      inputsSchema: { properties: { q: { type: "string" } } },
    });
    const command = ["import", saved(server, "strict.jsonl", '{"q":"a"}\n{"q":2}'), "--inputs", "q"];
    const run = (...more) => server.cli(["datasets", ...command, ...more]);
    expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining("already exists") });
    expect((await run("--append")).stderr).toContain(
      "in line 2 breaks the dataset's schema: inputs/q must be string",
    );
    expect(await contentOf(server, id)).toEqual([]);
    saved(server, "strict.jsonl", '{"q":"a"}\n{"q":"b"}');
    expect((await run("--preview")).stdout).toContain("2 rows. Nothing was stored.");
    expect((await run("--append")).stdout).toBe("Imported 2 examples into strict.\n");
    expect(await contentOf(server, id)).toHaveLength(2);
  });
});
