import fc from "fast-check";
import { expect, test } from "vitest";
import { RequestError } from "../errors.ts";
import { limits } from "../limits.ts";
import { parseFilter } from "./parse.ts";
import { equals } from "./write.ts";

function refusal(text) {
  try {
    parseFilter(text);
  } catch (error) {
    return error;
  }
}

const pieces = `and( or( not( eq( in( has( exists( search( gt( ) ) [ ] , , name metadata metadata_key feedback_score "a" 'b' '{"k":1}' " \\ 1 -.5e3 true null é`;
const soup = fc
  .array(fc.constantFrom(" ", ...pieces.split(" ")), { maxLength: 14 })
  .map((parts) => parts.join(""));

test("any text gives a filter, or a 400 that points into it", () => {
  const check = (text) => {
    const error = refusal(text);
    if (!error) return;
    expect(error).toBeInstanceOf(RequestError);
    expect(error.status).toBe(400);
    expect(error.details.position).toBeGreaterThanOrEqual(0);
    expect(error.details.position).toBeLessThanOrEqual(text.length);
  };
  fc.assert(fc.property(fc.oneof(soup, fc.string({ unit: "binary" })), check), { seed: 1, numRuns: 5000 });
});

test("any text that is written as a value is read back as that value", () => {
  const check = (value) => {
    expect(parseFilter(equals("name", value)).values).toEqual([value]);
  };
  fc.assert(
    fc.property(
      fc.string({
        unit: fc.oneof(fc.constantFrom(..."\"'\\u)\ud83d"), fc.string({ unit: "binary", maxLength: 1 })),
      }),
      check,
    ),
    { seed: 2, numRuns: 1000 },
  );
});

test.each([
  ['eq(name, ▸"chat)', "never closed"],
  ["eq(name, ▸chat)", "put text in quotes"],
  ['and(eq(name, "a"), ▸equal(name, "b"))', "unknown function equal"],
  ['eq(name, "a") ▸eq(name, "b")', "join conditions"],
  ['eq(name, "a"▸', "the end of the filter"],
  ['name ▸= "a"', "conditions are written as"],
  ["has(metadata, ▸'{plan}')", "expected a JSON object"],
])("%s", (marked, message) => {
  expect(refusal(marked.replace("▸", ""))).toMatchObject({
    message: expect.stringContaining(message),
    details: { position: marked.indexOf("▸") },
  });
});

test("a filter past a limit is refused by name", () => {
  expect(refusal("not(".repeat(4000)).message).toContain(`${limits.filterDepth} levels`);
  expect(refusal(`or(${"eq(a, 1),".repeat(300)})`).message).toContain(`${limits.filterTerms} conditions`);
  expect(refusal(`search("${"a".repeat(limits.filterLength)}")`).message).toContain("longer than");
});
