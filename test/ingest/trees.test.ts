import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { hasReferenceData, readReferenceLines } from "../support/reference-data.ts";
import { collect, makeRun } from "../support/runs.ts";
import { databases, useServer } from "../support/server.ts";
import { until } from "../support/until.ts";

describe.each(databases)("trees on %s", (database) => {
  const server = useServer({ database });

  test.runIf(hasReferenceData).each([
    ["genres-revenue", 3327, 302],
    ["albums-tracks", 6907, 406],
  ])("the %s capture reads back as a tree with its token totals", async (name, input, output) => {
    const lines = readReferenceLines(`data/traces/langsmith-${name}.jsonl`);
    for (const { operation, ...run } of lines)
      await server.call("POST", "/runs/batch", { [operation]: [run] });

    const root = await server.sdk.readRun(lines[0].id, { loadChildRuns: true });
    const flatten = (run) => [run, ...(run.child_runs ?? []).flatMap(flatten)];
    const types = flatten(root).map(({ run_type }) => run_type);
    expect(["chain", "llm", "tool"].map((type) => types.filter((other) => other === type).length)).toEqual([
      8, 4, 3,
    ]);
    expect(root).toMatchObject({
      prompt_tokens: input,
      completion_tokens: output,
      total_tokens: input + output,
    });
    expect(Number(root.total_cost)).toBeGreaterThan(0);
    const stats = await server.call("POST", "/runs/stats", { trace: root.id });
    expect(stats).toMatchObject({ run_count: 15, total_tokens: input + output, total_cost: root.total_cost });
  });

  test("a run that seems to end before it began took no time, and keeps its times", async () => {
    const [start_time, end_time] = ["2026-03-01T10:00:00.000001Z", "2026-03-01T10:00:00.000000Z"];
    const run = makeRun({ session_name: "instant", start_time, end_time });
    await server.call("POST", "/runs", run);
    expect(await server.call("POST", "/runs/stats", { trace: run.id })).toMatchObject({ latency_p50: 0 });
    expect(await server.sdk.readRun(run.id)).toMatchObject({ start_time, end_time });
  });

  test("any order and batching gives the same tree and totals, with or without trace ids", async () => {
    const node = fc.record({
      parent: fc.nat(),
      tokens: fc.option(fc.integer({ min: 1, max: 999 })),
      priced: fc.boolean(),
    });
    const plan = fc.record({
      nodes: fc.array(node, { minLength: 1, maxLength: 9 }),
      order: fc.array(fc.nat(5), { minLength: 18, maxLength: 18 }),
      withTraceIds: fc.boolean(),
      atOnce: fc.boolean(),
    });
    const property = fc.asyncProperty(plan, async ({ nodes, order, withTraceIds, atOnce }) => {
      const runs = [];
      for (const [index, { parent }] of nodes.entries())
        runs.push(makeRun({ parent: index ? runs[parent % index] : undefined, run_type: "llm" }));
      const batches = Array.from({ length: 6 }, () => ({ post: [], patch: [] }));
      for (const [index, run] of runs.entries()) {
        const { tokens, priced } = nodes[index];
        const trace_id = withTraceIds ? run.trace_id : undefined;
        const usage_metadata = tokens && {
          input_tokens: tokens,
          output_tokens: 0,
          total_cost: priced ? tokens / 1000 : undefined,
        };
        batches[order[2 * index]].post.push({ ...run, trace_id });
        batches[order[2 * index + 1]].patch.push({ id: run.id, trace_id, outputs: { usage_metadata } });
      }
      const send = (batch) => server.call("POST", "/runs/batch", batch);
      if (atOnce) await Promise.all(batches.map(send));
      else for (const batch of batches) await send(batch);

      const counted = (run) => {
        const below = runs.filter(({ parent_run_id }) => parent_run_id === run.id).flatMap(counted);
        const own = nodes[runs.indexOf(run)];
        return below.length > 0 || !own.tokens ? below : [own];
      };
      const sum = (some) => (some.length > 0 ? some.reduce((total, { tokens }) => total + tokens, 0) : null);
      const stored = (await server.client.runs.trace({ id: runs[0].id })).runs;
      expect(stored).toHaveLength(runs.length);
      for (const run of runs) {
        const cost = sum(counted(run).filter(({ priced }) => priced));
        expect(stored.find(({ id }) => id === run.id)).toMatchObject({
          traceId: runs[0].id,
          isRoot: run === runs[0],
          usage: {
            totalTokens: sum(counted(run)),
            costUsd: cost && cost / 1000,
            unpricedCalls: counted(run).filter(({ priced }) => !priced).length,
          },
        });
      }
    });
    await fc.assert(property, { seed: 7, numRuns: 120 });
  });

  test("a dotted order is worked out for runs that have none", async () => {
    const root = makeRun({ start_time: "2026-03-01T10:00:00.000001Z" });
    const child = makeRun({ parent: root, trace_id: undefined, start_time: "2026-03-01T10:00:01Z" });
    for (const run of [child, root]) await server.call("POST", "/runs", run);
    expect(await server.sdk.readRun(child.id)).toMatchObject({
      dotted_order: `20260301T100000000001Z${root.id}.20260301T100001000000Z${child.id}`,
      parent_run_ids: [root.id],
    });
  });

  test("a run whose parent never comes stands in as the root, until it does", async () => {
    const root = makeRun({ session_name: "orphans" });
    const child = makeRun({ parent: root });
    const roots = async () =>
      (await collect(server.sdk.listRuns({ projectName: "orphans", isRoot: true }))).map(({ id }) => id);
    await server.call("POST", "/runs/batch", { post: [child, makeRun({ parent: child })] });
    await until(async () => (await roots()).length > 0);
    expect(await roots()).toEqual([child.id]);
    await server.call("POST", "/runs", root);
    expect(await roots()).toEqual([root.id]);
  });

  test("runs that name each other as parents are stored, and nothing loops", async () => {
    const [first, second] = [0, 1].map(() =>
      makeRun({ trace_id: undefined, outputs: { usage_metadata: { total_tokens: 5 } } }),
    );
    await server.call("POST", "/runs/batch", {
      post: [
        { ...first, parent_run_id: second.id },
        { ...second, parent_run_id: first.id },
      ],
    });
    for (const { id } of [first, second])
      expect((await server.sdk.readRun(id, { loadChildRuns: false })).total_tokens).toBe(5);
  });
});

describe("ids that only a child names", () => {
  const server = useServer();

  test.each(["before", "after"])(
    "reach a root that comes %s it, and never replace the root's own",
    async (order) => {
      const root = makeRun({ session_name: order, extra: { metadata: { user_id: "own" } } });
      const middle = makeRun({ parent: root });
      const call = makeRun({ parent: middle, extra: { metadata: { thread_id: "chat", user_id: "other" } } });
      for (const run of order === "before" ? [root, middle, call] : [call, middle, root])
        await server.call("POST", "/runs", run);
      await server.call("PATCH", `/runs/${root.id}`, { extra: { metadata: { late: true } } });
      expect(await server.client.runs.get({ id: root.id })).toMatchObject({
        threadId: "chat",
        userId: "own",
      });
    },
  );
});
