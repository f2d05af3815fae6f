import fc from "fast-check";
import { expect, test } from "vitest";
import { compareValue } from "../../lib/filter/match.ts";
import { parseFilter } from "../../lib/filter/parse.ts";
import { parseSearch } from "./parse-search.ts";

const options = { seed: 1, numRuns: 300 };
const withoutPositions = (tree) =>
  JSON.parse(JSON.stringify(tree, (key, value) => (key === "position" ? undefined : value)));

test("a search becomes the tree that the same run filter does", () => {
  const { filter, order, limit } = parseSearch(
    'ordering >= 2 and not index = "x" or notes in (1, 2) order by "tone, v1" DESC limit 5',
  );
  expect(withoutPositions(filter)).toEqual(
    withoutPositions(parseFilter('or(and(gte(ordering, 2), not(eq(index, "x"))), in(notes, [1, 2]))')),
  );
  expect([order.field, order.descending, limit]).toEqual(["tone, v1", true, 5]);
});

test("quoted text is matched as it is, wildcards and all", () => {
  const text = fc.string({ unit: fc.constantFrom(..."ab%_\\\"'$&.退"), maxLength: 4 });
  const holds = { contains: "includes", "starts with": "startsWith", "ends with": "endsWith" };
  fc.assert(
    fc.property(text, text, fc.constantFrom(...Object.keys(holds)), (value, part, operator) => {
      expect(compareValue(value, parseSearch(`a ${operator} ${JSON.stringify(part)}`).filter)).toBe(
        value[holds[operator]](part),
      );
    }),
    options,
  );
});

test("any words either parse or are refused with their position", () => {
  const words = fc.array(
    fc.constantFrom(..."a 1 -2.5 'x' \" ( ) , = ! and or not in exists order by limit desc".split(" ")),
  );
  fc.assert(
    fc.property(words, (chosen) => {
      try {
        parseSearch(chosen.join(" "));
      } catch (error) {
        expect(error).toMatchObject({ status: 400, details: { position: expect.any(Number) } });
      }
    }),
    options,
  );
});
