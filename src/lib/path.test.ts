import fc from "fast-check";
import { expect, test } from "vitest";
import { RequestError } from "./errors.ts";
import { extendPath, MissingPath, parsePath, readPath } from "./path.ts";

const value = { m: [{ c: "x" }, { c: "y" }], n: 0, "a.b": null };
const read = (path) => readPath(value, parsePath(path), "outputs");

test.each([
  ["m[-1].c", "y"],
  ["m.0.c", "x"],
  ["m[*].c", ["x", "y"]],
  ["n", 0],
  ['["a.b"]', null],
])("reads %s", (path, expected) => expect(read(path)).toEqual(expected));

test("a missing path says what is there", () => {
  expect(() => read("nope")).toThrow('outputs has no "nope": its keys are m, n, a.b');
  expect(() => read("m[2]")).toThrow('outputs.m has no "2": it is a list of 2');
  expect(() => read("constructor")).toThrow(MissingPath);
});

test("a path built from any keys leads to their value", () => {
  const key = fc.oneof(fc.string(), fc.string({ unit: fc.constantFrom(...`a.[]"'\\*0`) }));
  const property = fc.property(fc.array(key, { minLength: 1, maxLength: 4 }), (keys) => {
    const nested = keys.reduceRight((inner, name) => Object.fromEntries([[name, inner]]), "found");
    expect(readPath(nested, parsePath(keys.reduce(extendPath, "")), "")).toBe("found");
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("any text is a path or a clear refusal", () => {
  const property = fc.property(fc.string({ unit: fc.constantFrom(...`m.[]"'\\*-1`) }), (path) => {
    try {
      read(path);
    } catch (error) {
      expect(error instanceof RequestError || error instanceof MissingPath).toBe(true);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
