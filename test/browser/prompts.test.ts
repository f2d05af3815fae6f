import { ChatPromptTemplate } from "@langchain/core/prompts";
import { expect, test } from "vitest";
import { controlsOf, countOf, rowsOf, textOf, useBrowser } from "../support/browser.ts";
import { useServer } from "../support/server.ts";

const server = useServer();
const browser = useBrowser(server);

test("a pushed prompt opens by the SDK's link, and is edited, compared and tagged", async () => {
  const object = ChatPromptTemplate.fromMessages([
    ["system", "Answer briefly."],
    ["human", "{question}"],
  ]);
  const { pathname, search } = new URL(await server.sdk.pushPrompt("answer", { object }));
  const page = await browser.open(pathname + search);
  const { button, field } = controlsOf(page);
  const commits = rowsOf(page, "Commits");

  await button("Edit").click();
  await field("Message 1").fill("Answer kindly.");
  await field("Commit message").fill("Be kind");
  await button("Commit").click();
  await countOf(commits).toBe(2);
  await textOf(page.locator("del")).toBe("briefly");
  await textOf(page.locator("ins")).toBe("kindly");

  await commits.last().click();
  await countOf(page.locator("ins")).toBe(0);
  await button("Add a tag").click();
  await field("Tag").fill("prod");
  await button("Add tag").click();
  await textOf(commits.last()).toContain("prod");
  expect(JSON.stringify((await server.sdk.pullPromptCommit("answer:prod")).manifest)).toContain("briefly");
  expect(JSON.stringify((await server.sdk.pullPromptCommit("answer")).manifest)).toContain("kindly");
});

test("a prompt written on the page becomes a judge's, by its tag", async () => {
  const page = await browser.open("/prompts");
  const { button, field } = controlsOf(page);
  await button("New prompt").click();
  await field("Name").fill("grader");
  await field("Message 1").fill("Grade it.");
  await field("Message 2").fill("{{outputs}}");
  await button("Add a score").click();
  await field("Key").fill("grade");
  await field("Type").selectOption("continuous");
  await field("Most").fill("10");
  await button("Commit").click();
  await button("Add a tag").click();
  await field("Tag").fill("live");
  await button("Add tag").click();
  await button("Remove the tag live").waitFor();

  await page.goto("/evaluators/new?start=judge");
  await field("Name").fill("graded");
  await page.getByRole("radio", { name: "Stored prompt" }).click();
  await field("Stored prompt").selectOption("grader");
  await field("Commit or tag").selectOption("live");
  await button("Create evaluator").click();
  await page.getByText("No rules yet").waitFor();

  const { version } = await server.client.evaluators.get({ evaluator: "graded" });
  expect(version.definition.prompt).toEqual({ name: "grader", version: "live" });
  expect(version.resolved.keys).toMatchObject([{ key: "grade", type: "continuous", min: 0, max: 10 }]);
});
