import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readFile } from "./read-file.ts";

const cell = fc.string({ unit: fc.constantFrom(..."ab0 ,;|\t\"\n'é退😀") });
const rows = fc.array(
  fc.tuple(
    cell.map((text) => `x${text}`),
    cell,
    cell,
  ),
  { minLength: 1, maxLength: 8 },
);

test("any cells read back as they were written, whatever the separator", async () => {
  const property = fc.asyncProperty(
    rows,
    fc.constantFrom(",", ";", "\t", "|"),
    async (written, delimiter) => {
      const file = Buffer.from(stringify([["q", "a", "b"], ...written], { delimiter }));
      const table = await readFile(file, {}, ["q"]);
      expect(table.rows.map(({ cells }) => [...cells.values()].map((text) => JSON.parse(text)))).toEqual(
        written,
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("any bytes give a table or a refusal, never a crash", async () => {
  const text = fc.string({ unit: fc.constantFrom(...'a1,;"\n\r{}[]: ') }).map((one) => Buffer.from(one));
  const property = fc.asyncProperty(fc.oneof(text, fc.uint8Array().map(Buffer.from)), (bytes) =>
    readFile(bytes, {}, []).then(
      ({ columns, rows }) =>
        rows.every(({ cells }) => [...cells.keys()].every((name) => columns.includes(name))),
      (error) => error.status === 422,
    ),
  );
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
