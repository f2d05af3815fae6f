import fc from "fast-check";
import { expect, test } from "vitest";
import { decodePostings, encodePostings } from "./postings.ts";

const posting = fc.integer({ min: 0, max: 2 ** 32 - 1 });

test("postings read back sorted, once each, and within the range asked for", () => {
  const check = (postings, low, high) => {
    const [bytes, sorted] = [
      encodePostings([...postings, ...postings]),
      [...new Set(postings)].sort((a, b) => a - b),
    ];
    expect(decodePostings(bytes)).toEqual(sorted);
    expect(decodePostings(bytes, low, high)).toEqual(sorted.filter((one) => one >= low && one < high));
  };
  fc.assert(fc.property(fc.array(posting), posting, posting, check), { seed: 6, numRuns: 1000 });
});
