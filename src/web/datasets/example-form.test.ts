import { expect, test } from "vitest";
import { stringifyJson } from "../../lib/json.ts";
import { answerField, readAnswer, readObject, readSplits } from "./example-form.ts";

test("an answer is plain text, a JSON object or nothing", () => {
  expect(readAnswer(" 三十天 \n", answerField({ reply: "wrong" }))).toEqual({ reply: "三十天" });
  expect(readAnswer("42", answerField({ choices: [] }))).toEqual({ answer: "42" });
  expect(stringifyJson(readAnswer('{"id": 9007199254740993}', "answer"))).toBe('{"id":9007199254740993}');
  expect(readAnswer(" \n", "answer")).toBeNull();
});

test("broken JSON is refused by name, and never saved as text", () => {
  expect(() => readAnswer('{"days": 30', "answer")).toThrow("The correct answer is not valid JSON");
  expect(() => readObject("[1]", "Input")).toThrow("Input must be a JSON object");
});

test("splits are separated by commas", () => {
  expect(readSplits(" test,regression，中文 , ")).toEqual(["test", "regression", "中文"]);
});
