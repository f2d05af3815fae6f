import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { hasReferenceData, referencePath } from "../support/reference-data.ts";
import { makeRun, multipart } from "../support/runs.ts";
import { useServer } from "../support/server.ts";
import { sendShop } from "./shop.ts";

const source = useServer({ database: "sqlite" });
const target = useServer({ database: "postgres" });
const pathOf = (name) => join(source.dataDirectory, name);

async function importText(text, ...options) {
  writeFileSync(pathOf("given.jsonl"), text);
  return target.cli(["traces", "import", pathOf("given.jsonl"), ...options]);
}

let [roots, calls] = [];
const awkward = '{\n "order": 9007199254740993, "price": 1.0, "text": "a\\u0000b\\ud83d\u2028"}';
const { inputs: _, ...odd } = makeRun({
  session_name: "shop",
  name: "odd \u001b[31m",
  start_time: "2026-02-01T10:00:00.123456Z",
});

beforeAll(async () => {
  ({ roots, calls } = await sendShop(source, "shop"));
  const parts = [
    [`post.${odd.id}`, odd],
    [`post.${odd.id}.inputs`, awkward],
    [`attachment.${odd.id}.scan`, Uint8Array.of(0, 255, 10), "image/png"],
  ];
  await source.call("POST", "/runs/multipart", ...multipart(parts));
  await source.call("POST", "/feedback", {
    run_id: odd.id,
    key: "labels",
    value: ["a"],
    comment: "why",
    correction: { a: 1 },
    feedback_source: { type: "app" },
  });
});

test("list selects traces, and shows a missing cost as missing", async () => {
  const { stdout } = await source.cli([
    "traces",
    "list",
    "shop",
    "--filter",
    "gte(latency, 3)",
    "--since",
    "2026-03-01",
  ]);
  expect(stdout.split("\n").slice(1, 3)).toEqual([
    expect.stringMatching(/error +10.00 s +55 +unpriced/),
    expect.stringMatching(/\$0.02 +correct=0 tone="curt"/),
  ]);
  const found = await source.cli(["traces", "list", "shop", "--search", "退款", "--json"]);
  expect(JSON.parse(found.stdout).runs).toMatchObject([{ id: roots[0].id }]);
});

test("show draws the tree, and users' text cannot steer the terminal", async () => {
  const { stdout } = await source.cli(["traces", "show", calls[1].id]);
  expect(stdout).toMatch(/^chat +chain.*\n {2}model +llm[\s\S]*Never mention the zeppelin/m);
  const shown = (await source.cli(["traces", "show", odd.id])).stdout;
  expect(shown).toContain("9007199254740993");
  expect(shown).not.toContain("\u001b");
});

test.each([
  [["list", "nowhere"], '"nowhere" not found'],
  [["export", "shop", "--filter", "eq(colour, 1)"], "character 4: unknown field colour"],
  [["list", "shop", "--since", "01/02/2026"], "Expected a time"],
  [["import", "absent.jsonl"], "no such file"],
])("%j fails with its cause", async (args, cause) => {
  expect(await source.cli(["traces", ...args])).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(cause),
  });
});

test("a selection exports whole traces", async () => {
  const { stdout } = await source.cli(["traces", "export", "shop", "--filter", 'has(tags, "vip")']);
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).id),
  ).toEqual([roots[1].id, calls[1].id]);
});

test("export then import loses nothing, and importing again changes nothing", async () => {
  const file = pathOf("shop.jsonl");
  expect(JSON.parse((await source.cli(["traces", "export", "shop", "-o", file, "--json"])).stdout).runs).toBe(
    11,
  );
  const exported = readFileSync(file, "utf8");
  expect(exported).toContain(awkward.replace("\n", " "));
  for (const alreadyStored of [0, 11]) {
    const { stdout } = await target.cli(["traces", "import", file, "--json"]);
    expect(JSON.parse(stdout)).toMatchObject({
      runs: 11,
      alreadyStored,
      feedback: 4,
      attachments: 1,
      rejected: [],
    });
    expect((await target.cli(["traces", "export", "shop"])).stdout).toBe(exported);
  }
  const seen = async ({ client }) =>
    (await client.runs.list({ project: "shop", rootsOnly: false })).runs.map(({ projectId, ...run }) => run);
  expect(await seen(target)).toEqual(await seen(source));
  const [{ url }] = (await target.client.runs.get({ id: odd.id })).attachments;
  expect(new Uint8Array(await (await fetch(url)).arrayBuffer())).toEqual(Uint8Array.of(0, 255, 10));
});

test("a score keeps the evaluator that gave it", async () => {
  const origin = { sourceId: roots[0].id, sourceName: "judge", evaluatorVersionId: roots[1].id };
  const run = makeRun({
    feedback: [{ key: "fair", score: 1, feedback_source: { type: "auto_eval" }, origin }],
  });
  await importText(JSON.stringify(run), "--project", "judged");
  expect((await target.client.runs.get({ id: run.id })).scores).toMatchObject([
    { source: "evaluator", ...origin },
  ]);
  expect(JSON.parse((await target.cli(["traces", "export", "judged"])).stdout).feedback).toMatchObject([
    { origin },
  ]);
});

test("a bad line is named, and costs none of the others", async () => {
  const lines = [makeRun(), "My traces", "", makeRun({ start_time: undefined }), makeRun()].map((line) =>
    line.id ? JSON.stringify(line) : line,
  );
  const { code, stdout } = await importText(`\uFEFF${lines.join("\r\n")}\r\n`, "--project", "mixed");
  expect([code, stdout]).toEqual([
    2,
    expect.stringMatching(/Imported 2 runs.*\nRejected line 2: not JSON.*\nRejected line 4: start_time/),
  ]);
});

test("an indented array of runs with their children is read too", async () => {
  const root = makeRun({ session_id: roots[0].id });
  const { stdout } = await importText(
    JSON.stringify([{ ...root, child_runs: [makeRun({ parent: root })] }], null, 2),
    "--project",
    "nested",
  );
  expect(stdout).toContain("Imported 2 runs");
  expect((await target.client.runs.trace({ id: root.id })).runs).toHaveLength(2);
});

describe.runIf(hasReferenceData)("a capture of the SDK's posts and patches", () => {
  test("imports as one trace with its tokens", async () => {
    await target.cli([
      "traces",
      "import",
      referencePath("data/traces/langsmith-albums-tracks.jsonl"),
      "--project",
      "albums",
    ]);
    expect(await target.client.runs.stats({ project: "albums", rootsOnly: false })).toMatchObject({
      count: 15,
      usage: { inputTokens: 6907, outputTokens: 406 },
    });
  });
});
