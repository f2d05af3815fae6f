import { expect, test } from "vitest";
import { countOf, rowsOf, textOf, useBrowser } from "../support/browser.ts";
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
