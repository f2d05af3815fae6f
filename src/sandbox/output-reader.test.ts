import fc from "fast-check";
import { expect, test } from "vitest";
import { OutputReader } from "./output-reader.ts";

test("replies and printed text come apart, however the stream is cut", () => {
  const row = fc.record({
    printed: fc.string({ unit: fc.constantFrom("<", ">", "\n", "{}", "é") }),
    reply: fc.json(),
  });
  fc.assert(
    fc.property(fc.array(row), fc.string(), fc.integer({ min: 1, max: 80 }), (rows, last, size) => {
      const reader = new OutputReader();
      const stream = rows.map(({ printed, reply }) => `${printed}${reader.marker}${reply}\n`).join("") + last;
      const found = [];
      for (let start = 0; start < stream.length; start += size)
        found.push(...reader.read(stream.slice(start, start + size)));
      expect(found).toEqual(rows);
      expect(reader.finish()).toBe(last);
    }),
    { seed: 1 },
  );
});

test("long printed text is cut, saying by how much, and the next row starts afresh", () => {
  const reader = new OutputReader();
  expect([...reader.read(`${"x".repeat(20_000)}${reader.marker}1\ny${reader.marker}2\n`)]).toEqual([
    { reply: "1", printed: `${"x".repeat(16_000)}\n… and 4000 more characters` },
    { reply: "2", printed: "y" },
  ]);
});
