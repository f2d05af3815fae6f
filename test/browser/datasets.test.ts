import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { controlsOf, countOf, rowsOf, textOf, useBrowser } from "../support/browser.ts";
import { makeRun } from "../support/runs.ts";
import { useServer } from "../support/server.ts";

const server = useServer();
const browser = useBrowser(server);

test("an example is written, edited, split, compared between versions and deleted", async () => {
  const page = await browser.open("/datasets");
  const button = (name) => page.getByRole("button", { name, exact: true });
  const field = (name) => page.getByRole("textbox", { name, exact: true });
  const examples = rowsOf(page, "Examples");
  await button("New dataset").click();
  await field("Name").fill("returns");
  await button("Create").click();

  await button("New example").click();
  await field("Input").fill('{"order": 9007199254740993');
  await button("Save").click();
  await textOf(page.getByRole("alert")).toContain("Input is not valid JSON");
  await field("Input").fill('{"order": 9007199254740993}');
  await field("Reference output").fill('{"answer": "Within thirty days"}');
  await button("Save").click();

  await examples.getByText("Within thirty days").click();
  await button("Edit").click();
  await field("Reference output").fill('{"answer": "Within sixty days"}');
  await button("Save").click();
  await textOf(page.getByRole("complementary", { name: "Example" })).toMatch(/9007199254740993.*sixty/s);
  await button("Close panel").click();

  await page.getByRole("tab", { name: "Versions" }).click();
  const versions = rowsOf(page, "Versions");
  await countOf(versions).toBe(2);
  await versions.last().getByRole("button", { name: "Add a tag" }).click();
  await field("Tag").fill("first");
  await button("Add tag").click();
  await textOf(versions.last()).toContain("first");
  await versions.first().locator("time").click();
  await textOf(page.locator("del")).toBe("thirty");
  await textOf(page.locator("ins")).toBe("sixty");
  await button("Close panel").click();
  await versions.last().getByRole("button", { name: "View examples" }).click();
  await textOf(examples).toContain("thirty");
  expect(await button("New example").isDisabled()).toBe(true);

  await page.getByLabel("Version", { exact: true }).selectOption({ label: "Latest version" });
  await page.getByLabel("Select row").check();
  await button("Add to split").click();
  await page.getByLabel("Split name").fill("hard");
  await button("Add").click();
  await page.getByLabel("Split", { exact: true }).selectOption({ label: "hard (1)" });
  await page.getByLabel("Select row").check();
  await button("Delete").click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await page.getByText("No examples here").waitFor();
  const tagged = await server.client.examples.list({ dataset: "returns", version: "first" });
  expect(tagged.examples).toMatchObject([{ outputPreview: "Within thirty days" }]);
});

async function downloaded(page, click) {
  const [download] = await Promise.all([page.waitForEvent("download"), click()]);
  return readFileSync(await download.path(), "utf8");
}

test("a file is previewed, mapped and imported, then searched, constrained, exported and shared", async () => {
  const page = await browser.open("/datasets");
  const { button, field } = controlsOf(page);
  const examples = rowsOf(page, "Examples");
  await button("Import").click();
  const text = "Our cases\n\nQuestion;Gold;Topic\nUn caf\xe9?;007;drinks\nA refund?;=yes;money\n";
  await field("File").setInputFiles({
    name: "cases.csv",
    mimeType: "text/csv",
    buffer: Buffer.from(text, "latin1"),
  });
  const dialog = page.getByRole("dialog");
  await textOf(dialog).toContain("not UTF-8 text");
  await field("Encoding").fill("windows-1252");
  await textOf(dialog).toMatch(/2 rows and 3 columns.*"Our cases".*Un café\?/s);
  await field("Gold becomes").selectOption("outputs");
  await dialog.getByRole("button", { name: "Import" }).click();
  await textOf(examples.first()).toMatch(/Un café\?\s+007.*"Topic":"drinks"/s);

  await field("Search examples").fill("REFUND");
  await countOf(examples).toBe(1);

  await button("Schemas").click();
  await field("Schema of the inputs").fill('{"required": ["question"]}');
  await button("Save").click();
  await textOf(dialog).toContain("must have required property 'question'");
  await field("Schema of the inputs").fill('{"required": ["Question"]}');
  await button("Save").click();
  await countOf(dialog).toBe(0);
  expect((await server.client.datasets.get({ dataset: "cases" })).inputsSchema).toEqual({
    required: ["Question"],
  });

  await button("Export").click();
  expect(await downloaded(page, () => page.getByRole("menuitem", { name: /CSV/ }).click())).toContain(
    "A refund?,'=yes,money",
  );

  await button("Share").click();
  await button("Make a public link").click();
  await button("Stop sharing").waitFor();
  const { url } = await server.client.datasets.sharing({ dataset: "cases" });
  const visitor = await browser.open(url, { signedIn: false });
  await rowsOf(visitor, "Examples").getByText("A refund?").click();
  await textOf(visitor.getByRole("complementary", { name: "Example" })).toMatch(/=yes.*money/s);
  await button("Stop sharing").click();
  await button("Make a public link").waitFor();
  await visitor.reload();
  await textOf(visitor.getByRole("main")).toContain("not found");
});

test("what a trace list shows becomes a dataset, or a sheet", async () => {
  const post = ["请退款", "hello"].map((question) => makeRun({ session_name: "desk", inputs: { question } }));
  await server.call("POST", "/runs/batch", { post });
  const { id } = await server.sdk.readProject({ projectName: "desk" });
  const page = await browser.open(`/projects/p/${id}?q=退款`);
  const { button, field, link } = controlsOf(page);
  const sheet = await downloaded(page, () => link("Export as CSV").click());
  expect(sheet.trim().split("\r\n")).toEqual([expect.any(String), expect.stringMatching(/^请退款,/)]);

  await button("Filter to dataset").click();
  await field("Dataset").selectOption("new");
  await field("Name of the new dataset").fill("refunds");
  await button("Add").click();
  await button("Open").click();
  await textOf(rowsOf(page, "Examples")).toContain("请退款");
});
