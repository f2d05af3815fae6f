/** Runs the fenced blocks marked `run`, in page order, against a fresh server with a fake model provider. */
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { startFakeProvider } from "./support/fake-provider.ts";
import { ensurePython } from "./support/python.ts";
import { TestServer } from "./support/server.ts";

/** The least that fits the schema asked for. */
function sampleOf(schema) {
  if (schema.enum) return schema.enum[0];
  if (schema.properties)
    return Object.fromEntries(
      Object.entries(schema.properties).map(([name, inner]) => [name, sampleOf(inner)]),
    );
  return { boolean: true, string: "A reason.", array: [] }[[schema.type].flat()[0]] ?? schema.maximum ?? 1;
}

const provider = await startFakeProvider({
  reply: ({ schema }) => (schema ? JSON.stringify(sampleOf(schema)) : "A reply."),
});
afterAll(() => provider.close());

const pages = [...readdirSync("."), ...readdirSync("docs").map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith(".md"),
);
const blocksOf = (page) => [...readFileSync(page, "utf8").matchAll(/^```(sh|js|python) run\n(.*?)^```$/gms)];

test.each(pages.filter((page) => blocksOf(page).length > 0))("the examples in %s run", async (page) => {
  const server = await new TestServer({
    env: { ...provider.env, PLUMBLINE_JUDGE_MODEL: "openai:gpt-4o-mini" },
  }).start();
  // Inside the checkout, so that imports find its packages.
  mkdirSync("node_modules/.examples", { recursive: true });
  const folder = resolve(mkdtempSync("node_modules/.examples/page-"));
  onTestFinished(async () => {
    await server.dispose();
    rmSync(folder, { recursive: true });
  });
  const env = {
    ...provider.env,
    ...server.sdkEnvironment,
    PATH: [server.commandDirectory(), dirname(ensurePython()), process.env.PATH].join(":"),
  };

  for (const [, language, code] of blocksOf(page)) {
    const [file, ...args] = {
      sh: ["bash", "-euo", "pipefail", "-c"],
      js: [process.execPath, "--input-type=module", "--eval"],
      python: ["python", "-c"],
    }[language];
    await promisify(execFile)(file, [...args, code], { cwd: folder, env });
  }
  const [{ projects }, { datasets }] = await Promise.all([
    server.client.projects.list({}),
    server.client.datasets.list({}),
  ]);
  expect(projects.length + datasets.length, "the examples reached the server").toBeGreaterThan(0);
  for (const { name } of projects)
    expect((await server.client.rejections.list({ project: name })).rejections).toEqual([]);
  expect(server.process.output()).not.toMatch(/"level":[56]0/);
});

test.each(pages)("the links in %s lead somewhere", (page) => {
  const targets = [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(
    ([, target]) => target,
  );
  expect(targets.filter((target) => !existsSync(join(dirname(page), target)))).toEqual([]);
});
