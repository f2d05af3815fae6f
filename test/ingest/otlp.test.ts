import { gzipSync } from "node:zlib";
import { ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import pg from "pg";
import { describe, expect, test } from "vitest";
import { limits } from "../../src/lib/limits.ts";
import {
  logsAsJson,
  makeSpan,
  runIdOf,
  tracesAsJson,
  tracesAsProtobuf,
  transcript,
} from "../support/otlp.ts";
import { databases, useServer } from "../support/server.ts";

describe.each(databases)("OTLP on %s", (database) => {
  const server = useServer({ database });
  const send = (...spans) => server.call("POST", "/v1/traces", ...tracesAsJson(spans));
  const log = (span, ...records) => server.call("POST", "/v1/logs", ...logsAsJson(span, records));
  const read = (span) => server.client.runs.get({ id: runIdOf(span) });

  test("a child in protobuf finds its parent in JSON, with upper-case ids and a charset", async () => {
    const parent = makeSpan({
      startTimeUnixNano: "1772359200123456789",
      endTimeUnixNano: "1772359201123456789",
    });
    const child = makeSpan({ parent });
    await server.call("POST", "/v1/traces", ...tracesAsProtobuf([child]));
    const [body] = tracesAsJson([
      { ...parent, traceId: parent.traceId.toUpperCase(), spanId: parent.spanId.toUpperCase() },
    ]);
    await server.call("POST", "/v1/traces", body, { "content-type": "application/json; charset=utf-8" });
    const { traceId, runs } = await server.client.runs.trace({ id: runIdOf(child) });
    expect(traceId.replaceAll("-", "")).toBe(parent.traceId);
    expect(runs).toMatchObject([
      { id: runIdOf(parent), isRoot: true, startTime: 1772359200123456, endTime: 1772359201123456 },
      { parentId: runIdOf(parent), isRoot: false, startTime: Number(child.startTimeUnixNano.slice(0, -3)) },
    ]);
  });

  test("two traces may use the same span id", async () => {
    const spans = ["one", "two"].map((name) => makeSpan({ name, spanId: "0000000000000001" }));
    await send(...spans);
    expect(await Promise.all(spans.map(read))).toMatchObject([{ name: "one" }, { name: "two" }]);
  });

  const hi = [{ role: "user", parts: [{ type: "text", content: "hi" }] }];
  const details = "gen_ai.client.inference.operation.details";
  describe.each([
    ["text", JSON.stringify(hi)],
    ["a structure", hi],
  ])("gen_ai.input.messages as %s", (_, messages) => {
    const attributes = { "gen_ai.input.messages": messages };
    test.each(
      Object.entries({
        "an attribute": (span) => send({ ...span, attributes }),
        "a span event": (span) => send({ ...span, events: [{ name: details, attributes }] }),
        "a log record after the span": (span) =>
          send(span).then(() => log(span, { eventName: details, attributes })),
        "a log record before the span": (span) =>
          log(span, { eventName: details, attributes }).then(() => send(span)),
        "a log record's body": (span) => log(span, { body: attributes }).then(() => send(span)),
      }),
    )("in %s is chat", async (_, deliver) => {
      const span = makeSpan();
      await deliver(span);
      const run = await read(span);
      expect([run.inputs, run.inputPreview]).toEqual([{ messages: hi }, "hi"]);
    });
  });

  test("a conversation split over batches of log records, each sent twice, is whole", async () => {
    const span = makeSpan({ attributes: { "gen_ai.request.model": "gpt-4o-mini", team: "billing" } });
    const at = (step, eventName, body) => ({ eventName, body, timeUnixNano: `${step}000000` });
    const batches = [
      [
        at(3, "gen_ai.user.message", { content: "Well?" }),
        at(4, "gen_ai.choice", { message: { content: "Yes" } }),
      ],
      [
        at(1, "gen_ai.system.message", { content: "Be brief" }),
        at(2, "gen_ai.user.message", { content: "Well?" }),
      ],
    ];
    for (const records of [...batches, ...batches]) await log(span, ...records).then(() => send(span));
    const run = await read(span);
    expect(transcript(run.inputs)).toEqual(["system: Be brief", "user: Well?", "user: Well?"]);
    expect(transcript(run.outputs)).toEqual(["assistant: Yes"]);
    expect(run).toMatchObject({ model: "gpt-4o-mini", extra: { metadata: { team: "billing" } } });
  });

  test("log records of one span that arrive at the same moment are all kept", async () => {
    const span = makeSpan();
    const turns = Array.from({ length: 8 }, (_, index) => `turn ${index}`);
    const record = (content, index) => ({
      eventName: "gen_ai.user.message",
      body: { content },
      timeUnixNano: `${index + 1}000`,
    });
    await Promise.all([send(span), ...turns.map((content, index) => log(span, record(content, index)))]);
    expect(transcript((await read(span)).inputs)).toEqual(turns.map((content) => `user: ${content}`));
  });

  test("other log records are declined, and the reply says so", async () => {
    const { partialSuccess } = await log(makeSpan(), { body: "cache warmed" });
    expect(partialSuccess).toEqual({
      rejectedLogRecords: "1",
      errorMessage: expect.stringContaining("gen_ai"),
    });
  });

  test("NUL, half a pair, NaN and big integers survive", async () => {
    const span = makeSpan({
      name: "a\0b",
      attributes: {
        "input.value": '{"text":"a\\u0000b","order":9007199254740993,"a":NaN}',
        "output.value": "ok\ud83d",
        "k\0": 9007199254740993n,
        ["__proto__"]: "kept",
      },
    });
    await send(span);
    const { text } = await server.request("GET", `/runs/${runIdOf(span)}`);
    for (const expected of [
      '{"text":"a\\u0000b","order":9007199254740993,"a":null}',
      '"ok\\ud83d"',
      '"k\\u0000":9007199254740993',
      '"__proto__":"kept"',
    ])
      expect(text).toContain(expected);
  });

  test("a bad span is a partial success, in the request's encoding, and is listed on its project", async () => {
    const batch = () => [makeSpan(), makeSpan({ name: "broken", spanId: "abcd" }), makeSpan()];
    const [inJson, inProtobuf] = [batch(), batch()];
    const errorMessage = expect.stringMatching(/span "broken": spanId must be 8 bytes/);
    expect(await send(...inJson)).toEqual({ partialSuccess: { rejectedSpans: "1", errorMessage } });

    const [body, headers] = tracesAsProtobuf(inProtobuf);
    const reply = await fetch(`${server.url}/v1/traces`, {
      method: "POST",
      body,
      headers: { ...headers, "x-api-key": server.apiKey, "langsmith-project": "partial" },
    });
    expect([reply.status, reply.headers.get("content-type")]).toEqual([200, "application/x-protobuf"]);
    expect(ProtobufTraceSerializer.deserializeResponse(new Uint8Array(await reply.arrayBuffer()))).toEqual({
      partialSuccess: { rejectedSpans: 1, errorMessage },
    });
    for (const span of [inJson[0], inJson[2], inProtobuf[0], inProtobuf[2]])
      expect((await read(span)).name).toBe("step");
    const { rejections } = await server.client.rejections.list({ project: "partial" });
    expect(rejections).toMatchObject([{ subject: 'span "broken"' }]);
  });
});

describe("OTLP over HTTP", () => {
  const server = useServer();
  const projectOf = async (span) => {
    const { projectId } = await server.client.runs.get({ id: runIdOf(span) });
    return (await server.call("GET", `/sessions/${projectId}`)).name;
  };

  test.each([
    "/v1/traces",
    "/otel",
    "/otel/v1/traces",
    "/api/v1/otel/v1/traces",
    "/api/public/otel/v1/traces",
  ])("%s takes both encodings, compressed or not", async (path) => {
    for (const encode of [tracesAsJson, tracesAsProtobuf]) {
      for (const isCompressed of [false, true]) {
        const span = makeSpan();
        const [body, headers] = encode([span]);
        const bytes = body instanceof Uint8Array ? body : JSON.stringify(body);
        const reply = await (isCompressed
          ? server.request("POST", path, gzipSync(bytes), { ...headers, "content-encoding": "gzip" })
          : server.request("POST", path, bytes, headers));
        expect([reply.status, reply.text]).toEqual([200, encode === tracesAsJson ? "{}" : ""]);
        expect(await projectOf(span)).toBe("default");
      }
    }
  });

  test("the project comes from the span, else a header, else the resource", async () => {
    const spans = [
      makeSpan({ attributes: { "langsmith.trace.session_name": "span" } }),
      makeSpan(),
      makeSpan(),
    ];
    const resource = { "openinference.project.name": "resource" };
    const [body, headers] = tracesAsJson(spans.slice(0, 2), resource);
    await server.call("POST", "/v1/traces", body, {
      ...headers,
      "Langsmith-Project": Buffer.from("退款").toString("latin1"),
    });
    await server.call("POST", "/v1/traces", ...tracesAsJson(spans.slice(2), resource));
    expect(await Promise.all(spans.map(projectOf))).toEqual(["span", "退款", "resource"]);
  });

  test("a span that is too deep or too large is rejected alone", async () => {
    const nested = (levels) => (levels === 0 ? "end" : { next: nested(levels - 1) });
    const values = [nested(150), nested(limits.nesting + 1), "x".repeat(limits.payloadBytes)];
    const spans = values.map((value) => makeSpan({ attributes: { "output.value": value } }));
    const [body, headers] = tracesAsProtobuf(spans);
    await server.call("POST", "/v1/traces", body, { ...headers, "langsmith-project": "limits" });
    expect((await server.client.runs.get({ id: runIdOf(spans[0]) })).outputs).toEqual(values[0]);
    const { rejections } = await server.client.rejections.list({ project: "limits" });
    expect(rejections.map(({ reason }) => reason).sort()).toEqual([
      expect.stringContaining("limit of 200 levels"),
      expect.stringContaining("limit of 32 MB"),
    ]);
  });

  test("the key may be the password of Basic authentication", async () => {
    const statusWith = async (password) => {
      const headers = {
        "content-type": "application/json",
        authorization: `Basic ${btoa(`pk:${password}`)}`,
      };
      return (await fetch(`${server.url}/api/public/otel/v1/traces`, { method: "POST", body: "{}", headers }))
        .status;
    };
    expect(await Promise.all([server.apiKey, "wrong", ""].map(statusWith))).toEqual([200, 401, 401]);
  });

  const [json, protobuf] = ["json", "x-protobuf"].map((type) => ({ "content-type": `application/${type}` }));
  const manySpans = (count) => ({ resourceSpans: [{ scopeSpans: [{ spans: Array(count).fill({}) }] }] });
  test.each([
    [415, /Content-Type/, "{}", { "content-type": "text/plain" }],
    [401, /key is not valid/, "", { ...protobuf, "x-api-key": "wrong" }],
    [400, /not valid JSON/, "{", json],
    [400, /must be an object that holds resourceSpans/, { resourceLogs: [] }, json],
    [400, /scopeSpans must be a list/, { resourceSpans: [{ scopeSpans: {} }] }, json],
    [400, /not OTLP in protobuf/, tracesAsProtobuf([makeSpan()])[0].subarray(0, 30), protobuf],
    [400, /needs a traceId/, ...tracesAsJson([makeSpan({ traceId: "0".repeat(32) })])],
    [400, /endTimeUnixNano must be/, ...tracesAsJson([makeSpan({ endTimeUnixNano: "noon" })])],
    [
      413,
      /copied to each of its spans/,
      ...tracesAsJson(Array(200).fill(makeSpan()), { notes: "x".repeat(2 ** 20) }),
    ],
    [413, /limit of 20000/, manySpans(limits.batchRows + 1), json],
    [413, /limit of 4000000 fields/, Buffer.alloc(2 * limits.protobufFields + 2, "1000", "hex"), protobuf],
  ])("%i: %s", async (status, cause, body, headers) => {
    const reply = await server.request("POST", "/v1/traces", body, headers);
    expect(reply.status).toBe(status);
    expect(reply.body?.message ?? reply.text).toMatch(cause);
    expect(reply.headers.get("content-type") === protobuf["content-type"]).toBe(
      headers["content-type"] === protobuf["content-type"],
    );
  });
});

describe("OTLP while storage fails", () => {
  const server = useServer({ database: "postgres", mayLogErrors: true });

  test("the reply is a 503, which exporters retry, and the retry is stored", async () => {
    const span = makeSpan();
    const database = new pg.Client(server.databaseUrl);
    await database.connect();
    await database.query("alter table runs add constraint broken check (false)");
    expect((await server.request("POST", "/v1/traces", ...tracesAsProtobuf([span]))).status).toBe(503);
    await database.query("alter table runs drop constraint broken");
    await database.end();
    await server.call("POST", "/v1/traces", ...tracesAsProtobuf([span]));
    expect((await server.client.runs.get({ id: runIdOf(span) })).status).toBe("success");
  });
});
