import { beforeAll, describe, expect, test } from "vitest";
import { databases, useServer } from "../support/server.ts";
import { hours, micros, sendShop, start } from "./shop.ts";

describe.each(databases)("on %s", (database) => {
  const server = useServer({ database });
  const project = "shop";
  const period = { project, from: micros(start), to: micros(start + hours(48)) };
  let roots = [];
  beforeAll(async () => {
    ({ roots } = await sendShop(server, project));
  });
  const withoutKey = (path) => server.request("GET", path, undefined, { "x-api-key": "" });

  test("threads are listed latest first, and whole even when one turn matched", async () => {
    const { threads, total } = await server.client.threads.list({ project });
    expect([total, threads.map(({ id }) => id)]).toEqual([2, ["t2", "t1"]]);
    const found = await server.client.threads.list({ project, search: "zeppelin" });
    expect(found.threads).toMatchObject([
      {
        id: "t1",
        traceCount: 2,
        userId: "ann",
        firstInput: "请退款",
        lastOutput: "Возврат оформлен",
        usage: { totalTokens: 300, costUsd: 0.03 },
        scores: [{ key: "correct", n: 2, mean: 0.5 }, { key: "tone" }],
      },
    ]);
  });

  test("a thread is read page by page, oldest first", async () => {
    const first = await server.client.threads.get({ project, id: "t1", limit: 1 });
    const second = await server.client.threads.get({ project, id: "t1", cursor: first.nextCursor });
    expect([...first.traces, ...second.traces].map(({ id }) => id)).toEqual([roots[0].id, roots[1].id]);
    expect(first.traces[0].inputs).toEqual({ question: "请退款" });
    await expect(server.client.threads.get({ project, id: "none" })).rejects.toThrow("not found");
  });

  test("users have totals, and an unpriced call is not free", async () => {
    const { users } = await server.client.users.list({ project, order: "totalCost" });
    expect(users).toMatchObject([
      { id: "ann", traceCount: 3, errors: 0, usage: { costUsd: 0.03, unpricedCalls: 0 } },
      { id: "bob", traceCount: 1, errors: 1, usage: { totalTokens: 55, costUsd: null, unpricedCalls: 1 } },
    ]);
    expect((await server.client.runs.list(users[0].selection)).runs).toHaveLength(3);
  });

  test("facets count what is in use", async () => {
    const facets = await server.client.runs.facets({ project });
    expect(facets).toMatchObject({
      sampled: 5,
      isComplete: true,
      names: [
        { value: "chat", count: 4 },
        { value: "summarize", count: 1 },
      ],
      tags: [
        { value: "web", count: 2 },
        { value: "vip", count: 1 },
      ],
      scores: [
        { key: "correct", isNumeric: true },
        { key: "tone", isNumeric: false, values: [{ value: "curt" }] },
      ],
    });
    expect(facets.metadata[0]).toEqual({
      key: "user_id",
      count: 4,
      values: [
        { value: "ann", count: 3 },
        { value: "bob", count: 1 },
      ],
    });
  });

  test("a chart has a point for every step, and an empty one has no latency, cost or score", async () => {
    const { series } = await server.client.charts.series({ ...period, step: micros(hours(1)) });
    const [{ points, total }] = series;
    expect(points).toHaveLength(48);
    expect(points[0]).toMatchObject({ count: 2, latencyP50: 1e6, latencyP99: 3e6, usage: { costUsd: 0.03 } });
    expect(points[0].scores[0]).toMatchObject({ name: "correct", n: 2, mean: 0.5 });
    expect(points[0].scores[0].interval.low).toBeCloseTo(0.0945, 4);
    expect(points[1]).toMatchObject({ count: 0, latencyP50: null, usage: { costUsd: null }, scores: [] });
    expect(points[26]).toMatchObject({ count: 1, latencyP50: null });
    expect(total).toMatchObject({
      count: 5,
      errors: 1,
      latencyP50: 2e6,
      usage: { totalTokens: 355, unpricedCalls: 1 },
    });
  });

  test.each([
    [{ groupBy: { by: "metadata", key: "plan" } }, { pro: 2, 'a "free" one': 1, null: 2 }],
    [{ groupBy: { by: "promptVersion" } }, { v1: 1, v2: 2, null: 2 }],
    [
      { groupBy: { by: "model" }, rootsOnly: false },
      { "our-own-model": 1, null: 9 },
    ],
    [
      { groupBy: { by: "user" }, filter: "gt(latency, 1)", utcOffsetHours: -8 },
      { ann: 2, bob: 1 },
    ],
  ])("each point of the chart %j opens exactly its runs", async (chart, expected) => {
    const { series } = await server.client.charts.series({ ...period, ...chart, step: micros(hours(24)) });
    expect(Object.fromEntries(series.map(({ group, total }) => [group, total.count]))).toEqual(expected);
    for (const { count, selection } of series.flatMap(({ points }) => points))
      expect((await server.client.runs.list(selection)).runs).toHaveLength(count);
  });

  test("a chart of every depth counts each token once, and says how many groups it left out", async () => {
    const all = await server.client.charts.series({ ...period, rootsOnly: false });
    expect(all.series[0].total).toMatchObject({ count: 10, usage: { totalTokens: 355 } });
    const largest = await server.client.charts.series({ ...period, groupBy: { by: "user" }, groups: 1 });
    expect(largest).toMatchObject({ series: [{ group: "ann" }], omittedGroups: 2 });
    await expect(server.client.charts.series({ ...period, step: 60e6 })).rejects.toThrow(
      "limit of 1000 points",
    );
  });

  test("views and charts are saved by name, and a bad filter is refused", async () => {
    const { views, charts } = server.client;
    const { id } = await views.save({ project, name: "slow", definition: { filter: "gt(latency, 5)" } });
    await views.save({ project, name: "slow", definition: { filter: "gt(latency, 9)", columns: ["name"] } });
    await charts.save({ project, name: "slow", definition: { measure: "latency" } });
    expect((await views.list({ project })).items).toMatchObject([
      { id, definition: { filter: "gt(latency, 9)" } },
    ]);
    await expect(
      views.save({ project, name: "bad", definition: { filter: "eq(colour, 1)" } }),
    ).rejects.toThrow("unknown field colour");
    await views.delete({ id });
    expect((await views.list({ project })).items).toEqual([]);
    expect((await charts.list({ project })).items).toHaveLength(1);
  });

  test("a link shows the shared run and nothing beside it, until it is ended", async () => {
    const { calls, roots } = await sendShop(server, "shared");
    const { url } = await server.client.runs.share({ id: calls[0].id });
    expect(await server.client.runs.sharing({ id: calls[0].id })).toEqual({ url });
    const path = `/api${new URL(url).pathname.replace(/r$/, "trace")}`;
    expect((await withoutKey(path)).body.runs.map(({ id }) => id)).toEqual([calls[0].id]);
    expect((await withoutKey(`${path}/${calls[0].id}`)).body.name).toBe("model");
    expect((await withoutKey(`${path}/${roots[0].id}`)).status).toBe(404);
    await server.client.runs.unshare({ id: calls[0].id });
    expect((await withoutKey(path)).status).toBe(404);
  });

  test("deleting takes whole traces with their scores", async () => {
    const { calls, roots } = await sendShop(server, "doomed");
    expect(await server.client.runs.delete({ ids: [calls[2].id] })).toEqual({ traces: 1, runs: 2 });
    const ann = { project: "doomed", filter: 'eq(user_id, "ann")' };
    expect(await server.client.runs.deleteMatching(ann)).toEqual({ traces: 3, runs: 6 });
    expect((await server.client.runs.stats({ project: "doomed", rootsOnly: false })).count).toBe(2);
    expect(await server.call("GET", `/feedback?run=${roots[0].id}`)).toEqual([]);
    expect((await server.client.runs.stats({ project })).count).toBe(5);
  });
});
