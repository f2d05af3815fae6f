import fc from "fast-check";
import { expect, test } from "vitest";
import { isNestedDeeperThan, parseJson, RawJson, readJson, stringifyJson } from "./json.ts";

test("Python's NaN and Infinity read as null, and strings are untouched", () => {
  const { text, value } = readJson('{"a":NaN,"b":-Infinity,"d":"NaN \\" Infinity"}');
  expect(value).toEqual({ a: null, b: null, d: 'NaN " Infinity' });
  expect(JSON.parse(text)).toEqual(value);
});

test("any integer keeps its digits beside any other JSON", () => {
  const integer = fc.bigInt({ min: -(10n ** 40n), max: 10n ** 40n });
  fc.assert(
    fc.property(integer, fc.jsonValue(), (big, other) => {
      const text = `{"big":${big},"text":" ${big}","other":${JSON.stringify(other)}}`;
      expect(stringifyJson(parseJson(text))).toBe(text);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("raw text is embedded unchanged", () => {
  expect(stringifyJson([new RawJson('{"a": 1.0, "b": "$&"}')])).toBe('[{"a": 1.0, "b": "$&"}]');
});

test("nesting is measured without overflowing the stack", () => {
  const deep = parseJson(`${"[".repeat(100_000)}9007199254740993${"]".repeat(100_000)}`);
  expect(isNestedDeeperThan(deep, 200)).toBe(true);
  expect(isNestedDeeperThan({ a: [1] }, 2)).toBe(false);
});
