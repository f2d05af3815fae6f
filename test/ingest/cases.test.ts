import { v7 } from "uuid";
import { describe, expect, test } from "vitest";
import { makeRun, multipart } from "../support/runs.ts";
import { databases, useServer } from "../support/server.ts";

describe.each(databases)("awkward runs on %s", (database) => {
  const server = useServer({ database });
  const read = (id) => server.call("GET", `/runs/${id}`);
  const query = async (filter) =>
    (await server.call("POST", "/runs/query", { filter })).runs.map(({ id }) => id);
  const withOutputs = (run, text) => JSON.stringify({ ...run, outputs: "@" }).replace('"@"', text);

  test("NUL is kept in payloads, tags and metadata", async () => {
    const run = makeRun({
      name: "a\0b",
      session_name: "p\0",
      inputs: { text: "a\0b" },
      tags: ["t\0"],
      extra: { metadata: { "k\0": "v\0" } },
    });
    await server.call("POST", "/runs", run);
    expect(await read(run.id)).toMatchObject({
      name: "a\uFFFDb",
      inputs: run.inputs,
      tags: run.tags,
      extra: run.extra,
    });
    expect(await query('and(has(tags, "t\\u0000"), eq(metadata_key, "k\\u0000"))')).toEqual([run.id]);
  });

  test("half a surrogate pair costs no run, and previews are cut between characters", async () => {
    const post = [
      makeRun(),
      makeRun({ name: "\ud83d", inputs: { t: "ok\ud83d" } }),
      makeRun({ inputs: { t: "😀".repeat(200) } }),
    ];
    await server.call("POST", "/runs/batch", { post });
    const runs = await Promise.all(post.map(({ id }) => read(id)));
    expect(runs.map(({ inputs }) => inputs)).toEqual(post.map(({ inputs }) => inputs));
    expect(runs[2].inputs_preview).toMatch(/^(😀)+…$/u);
  });

  test("NaN and Infinity become null, and never enter a mean", async () => {
    const [single, inParts] = [makeRun(), makeRun({ outputs: undefined })];
    const outputs = '{"a":NaN,"b":-Infinity,"d":"NaN"}';
    await server.call("POST", "/runs", withOutputs(single, outputs));
    await server.call(
      "POST",
      "/runs/multipart",
      ...multipart([
        [`post.${inParts.id}`, inParts],
        [`post.${inParts.id}.outputs`, outputs],
      ]),
    );
    for (const { id } of [single, inParts])
      expect((await read(id)).outputs).toEqual({ a: null, b: null, d: "NaN" });

    for (const score of ["NaN", "1"])
      await server.call("POST", "/feedback", `{"run_id":"${single.id}","key":"k","score":${score}}`);
    expect((await read(single.id)).feedback_stats.k).toMatchObject({ n: 1, avg: 1 });
  });

  test("big integers keep their digits on every route", async () => {
    const text = '{"order":9007199254740993}';
    const [single, batched, inMain, inPart] = [makeRun(), makeRun(), makeRun(), makeRun()];
    await server.call("POST", "/runs", withOutputs(single, text));
    await server.call("POST", "/runs/batch", `{"post":[${withOutputs(batched, text)}]}`);
    const parts = [
      [`post.${inMain.id}`, withOutputs(inMain, text)],
      [`post.${inPart.id}`, inPart],
      [`post.${inPart.id}.outputs`, text],
      [`post.${inPart.id}.extra`, `{"metadata":${text}}`],
    ];
    await server.call("POST", "/runs/multipart", ...multipart(parts));
    for (const { id } of [single, batched, inMain, inPart]) {
      expect((await server.request("GET", `/runs/${id}`)).text).toContain(`"outputs":${text}`);
    }
    expect(await query('and(eq(metadata_key, "order"), eq(metadata_value, 9007199254740993))')).toEqual([
      inPart.id,
    ]);
    expect(await query('and(eq(metadata_key, "order"), eq(metadata_value, 9007199254740992))')).toEqual([]);
  });

  test("a time without a zone is UTC, to the microsecond", async () => {
    const run = makeRun({
      start_time: "2026-03-01T10:00:00.123456",
      end_time: "2026-03-01T10:00:01.123456Z",
    });
    await server.call("POST", "/runs", run);
    expect(await read(run.id)).toMatchObject({
      start_time: "2026-03-01T10:00:00.123456Z",
      end_time: run.end_time,
    });
    expect(await query(`and(eq(id, "${run.id}"), eq(latency, "1s"))`)).toEqual([run.id]);
  });

  test.each(["012", "021", "102", "120", "201", "210"])(
    "a post and two patches in the order %s, each twice",
    async (order) => {
      const id = v7();
      const steps = [
        [
          "POST",
          "/runs",
          makeRun({
            id,
            outputs: {},
            end_time: null,
            tags: ["a"],
            extra: { metadata: { kept: 1, both: "post" } },
          }),
        ],
        [
          "PATCH",
          `/runs/${id}`,
          { outputs: { answer: 42 }, inputs: null, extra: { metadata: { both: "patch" } } },
        ],
        ["PATCH", `/runs/${id}`, { end_time: 1772359201123, outputs: null }],
      ];
      for (const index of order + order) await server.call(...steps[index]);
      expect(await read(id)).toMatchObject({
        status: "success",
        inputs: { question: "Where is my order?" },
        outputs: { answer: 42 },
        end_time: "2026-03-01T10:00:01.123000Z",
        tags: ["a"],
        extra: { metadata: { kept: 1, both: "patch" } },
      });
      expect(await query(`and(eq(id, "${id}"), has(metadata, '{"kept": 1, "both": "patch"}'))`)).toEqual([
        id,
      ]);
    },
  );

  test("a run that never ends shows as incomplete and has no latency, until a late patch", async () => {
    const start = Date.now() - 86_400_000;
    const run = makeRun({ session_name: "unfinished", start_time: start, end_time: null });
    await server.call("POST", "/runs", run);
    expect((await server.client.runs.get({ id: run.id })).status).toBe("incomplete");
    expect(await server.client.runs.stats({ project: "unfinished" })).toMatchObject({
      count: 1,
      latencyP50: null,
    });
    await server.call("PATCH", `/runs/${run.id}`, { end_time: start + 2000 });
    expect((await server.client.runs.get({ id: run.id })).status).toBe("success");
    expect((await server.client.runs.stats({ project: "unfinished" })).latencyP50).toBe(2_000_000);
  });

  test("one bad row is named in the reply and on its project, and the others are stored", async () => {
    const post = [
      makeRun({ session_name: "mixed" }),
      makeRun({ session_id: "chat-7" }),
      makeRun({ session_name: "mixed" }),
    ];
    const reply = await server.request("POST", "/runs/batch", { post });
    const rejection = {
      subject: `run ${post[1].id}`,
      reason: 'session_id: expected a UUID, received "chat-7"',
    };
    expect([reply.status, reply.body]).toEqual([202, { accepted: 2, rejected: [rejection] }]);
    expect((await server.client.runs.list({ project: "mixed" })).runs).toHaveLength(2);
    expect((await server.client.rejections.list({ project: "mixed" })).rejections).toMatchObject([rejection]);
  });

  test("a 15 MB output is stored and lists carry its preview; one over the limit gets a 413", async () => {
    const run = makeRun({ session_name: "large", outputs: { text: "long ".repeat(3_000_000) } });
    await server.call("POST", "/runs", run);
    expect((await read(run.id)).outputs.text).toHaveLength(15_000_000);
    expect(JSON.stringify(await server.client.runs.list({ project: "large" })).length).toBeLessThan(2000);

    const refused = await server.request(
      "POST",
      "/runs",
      makeRun({ outputs: { text: "x".repeat(34_000_000) } }),
    );
    expect([refused.status, refused.body.detail]).toEqual([
      413,
      expect.stringContaining("outputs is 33 MB, over the limit of 32 MB"),
    ]);
  });
});
