import { expect, test } from "vitest";
import { qualifiesForStrictMode } from "./strict-schema.ts";

const closed = (properties, more) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
  ...more,
});
const text = { type: "string" };
const nested = (depth) => (depth === 0 ? text : closed({ inner: nested(depth - 1) }));

test.each([
  [
    "bounds and choices",
    closed({ score: { type: "number", minimum: 0 }, winner: { ...text, enum: ["A", "B"] } }),
    true,
  ],
  ["a nullable list", closed({ notes: { anyOf: [{ type: "array", items: text }, { type: "null" }] } }), true],
  ["a reference", closed({ step: { $ref: "#/$defs/step" } }, { $defs: { step: closed({ text }) } }), true],
  ["a property named like a keyword", closed({ not: text }), true],
  ["an optional property", closed({ a: text, b: text }, { required: ["a"] }), false],
  ["an open object in a list", closed({ list: { type: "array", items: { type: "object" } } }), false],
  ["an open definition", closed({}, { $defs: { step: { type: ["object", "null"] } } }), false],
  ["a list of anything", closed({ list: { type: "array" } }), false],
  ["a value of any type", closed({ value: {} }), false],
  ["an unsupported keyword", closed({ value: { ...text, not: { const: "" } } }), false],
  ["a list at the root", { type: "array", items: text }, false],
  ["deep nesting", nested(11), false],
  ["too many choices", closed({ value: { type: "integer", enum: [...Array(1001).keys()] } }), false],
])("%s", (_, schema, qualifies) => {
  expect(qualifiesForStrictMode(schema)).toBe(qualifies);
});
