import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { compareValue, matchesFilter } from "../../src/lib/filter/match.ts";
import { parseFilter } from "../../src/lib/filter/parse.ts";
import { makeRun } from "../support/runs.ts";
import { databases, useServer } from "../support/server.ts";

const texts = ["a", "A", "ab", "a_b", "50%", "5", "é", "É", "退", "😀", "～", "a\\b", "it's", ""];
const text = fc.constantFrom(...texts);
const scalar = fc.oneof(text, fc.constantFrom(0, 5, 10, -1.5, true, false, null));
const key = fc.constantFrom("k", "K", "other key");
const json = (arbitrary) => arbitrary.map((value) => JSON.stringify(value));
const call = (name, ...operands) =>
  fc
    .tuple(...[name, ...operands].map((part) => (typeof part === "string" ? fc.constant(part) : part)))
    .map(([first, ...rest]) => `${first}(${rest.join(", ")})`);

const pattern = fc
  .array(fc.oneof(text, fc.constantFrom("%", "_", "\\%", "\\_")), { maxLength: 3 })
  .map((parts) => parts.join(""));
const testOf = (field, value) =>
  fc.oneof(
    call(fc.constantFrom("eq", "neq", "gt", "gte", "lt", "lte"), field, json(value)),
    call("in", field, json(fc.array(value, { maxLength: 3 }))),
    call(fc.constantFrom("like", "notlike"), field, json(pattern)),
  );
const nested = (leaf) =>
  fc.letrec((tie) => ({
    filter: fc.oneof(
      { maxDepth: 3 },
      leaf,
      call("not", tie("filter")),
      call(fc.constantFrom("and", "or"), tie("filter"), tie("filter")),
    ),
  })).filter;

const validFilter = nested(
  fc.oneof(
    testOf("name", text),
    call("has", "tags", json(text)),
    call("exists", "metadata", json(key)),
    call("and", call("eq", "metadata_key", json(key)), testOf("metadata_value", scalar)),
  ),
);

const fields = `id trace_id name run_type status error is_root start_time end_time latency thread_id user_id model total_tokens total_cost tags
  prompt_version metadata metadata_key metadata_value metadata_score feedback_key feedback_score feedback_value input_key output_value nothing`;
const anyValue = fc.oneof(
  json(scalar),
  json(fc.array(scalar, { maxLength: 2 })),
  fc.constantFrom(
    "1e999",
    "1e300",
    '"1e400"',
    "99999999999999999999",
    '"\\u0000"',
    '"\\ud83d"',
    '"2026-13-45"',
    '"5s"',
    `'{"k":[1]}'`,
  ),
);
const anyFilter = nested(
  fc.oneof(
    call(
      fc.constantFrom("eq", "neq", "gt", "lte", "in", "has", "exists", "like"),
      fc.constantFrom(...fields.split(/\s+/)),
      anyValue,
    ),
    call("search", anyValue),
  ),
);

const runs = fc
  .sample(
    fc.record({
      name: text,
      tags: fc.uniqueArray(text, { maxLength: 2 }),
      metadata: fc.dictionary(key, scalar),
    }),
    { seed: 3, numRuns: 60 },
  )
  .map(({ metadata, ...run }) => makeRun({ ...run, session_name: "varied", extra: { metadata } }));

const matchesRun = (run) => (leaf) =>
  leaf.kind === "comparison"
    ? compareValue(run[leaf.field], leaf)
    : Object.entries(run.extra.metadata).some(([key, value]) =>
        matchesFilter(leaf.test, (part) => compareValue({ key, value }[part.field], part)),
      );

describe.each(databases)("on %s", (database) => {
  const server = useServer({ database });
  beforeAll(() => server.call("POST", "/runs/batch", { post: runs }));

  test("SQL and matching in memory select the same runs", async () => {
    const check = async (filter) => {
      const found = await server.client.runs.list({ project: "varied", filter, limit: 100 });
      const expected = runs.filter((run) => matchesFilter(parseFilter(filter), matchesRun(run)));
      expect(found.runs.map(({ id }) => id).sort()).toEqual(expected.map(({ id }) => id).sort());
    };
    await fc.assert(fc.asyncProperty(validFilter, check), { seed: 4, numRuns: 400 });
  });

  test("any field with any value gives runs, or a 400 that points at the place", async () => {
    const check = async (place, filter) => {
      const { status, body } = await server.request("POST", "/runs/query", { [place]: filter, limit: 1 });
      if (status !== 200) expect([status, body.position <= filter.length]).toEqual([400, true]);
    };
    await fc.assert(
      fc.asyncProperty(fc.constantFrom("filter", "trace_filter", "tree_filter"), anyFilter, check),
      { seed: 5, numRuns: 600 },
    );
  });
});
