import { afterAll, describe, expect, test } from "vitest";
import { startFakeProvider } from "../support/fake-provider.ts";
import { logsAsJson, makeSpan, tracesAsJson } from "../support/otlp.ts";
import { judge, passes, scoresOf, watch } from "../support/rules.ts";
import { databases, useServer } from "../support/server.ts";

describe.each(databases)("what a judge makes of awkward runs on %s", async (database) => {
  const provider = await startFakeProvider({ reply: () => passes });
  afterAll(() => provider.close());
  const server = useServer({ database, env: provider.env });
  const callsAbout = (words) => provider.requests.filter(({ text }) => text.includes(words));

  test("tags that come after the score are stored, and the judge is not paid again", async () => {
    const watched = await watch(server, judge());
    const [run] = await watched.send({ outputs: { answer: "tagged late" } });
    await watched.settled(1);
    await server.call("PATCH", `/runs/${run.id}`, { tags: ["aborted"] });
    expect(await watched.settled(1)).toMatchObject({ matched: 1, scored: 1 });
    expect((await server.client.runs.get({ id: run.id })).tags).toEqual(["aborted"]);
    expect(callsAbout("tagged late")).toHaveLength(1);
    expect(await scoresOf(server, run)).toHaveLength(1);
  });

  test("it gets big integers with their digits, and well-formed text", async () => {
    const watched = await watch(server, judge());
    const [run] = await watched.send({ outputs: undefined, end_time: undefined });
    const outputs = '{"answer":{"order":9007199254740993,"t":"ok\\ud83d"}}';
    await server.call("PATCH", `/runs/${run.id}`, `{"end_time":${Date.now()},"outputs":${outputs}}`);
    await watched.send({ outputs: { answer: "half\ud83d" } });
    await watched.settled(2);
    expect(callsAbout("9007199254740993")).toHaveLength(1);
    expect(callsAbout("half").map(({ text }) => text.isWellFormed())).toEqual([true]);
  });

  test("it can map gen_ai.input.messages from an attribute, an event or a log record", async () => {
    const watched = await watch(
      server,
      judge({ mapping: { answer: "inputs.messages[-1].parts[0].content" } }),
    );
    const saying = (content) => ({
      "gen_ai.input.messages": JSON.stringify([{ role: "user", parts: [{ type: "text", content }] }]),
    });
    const name = "gen_ai.client.inference.operation.details";
    const logged = makeSpan();
    await server.call(
      "POST",
      "/v1/logs",
      ...logsAsJson(logged, [{ eventName: name, attributes: saying("in a record") }]),
    );
    const [body, headers] = tracesAsJson([
      makeSpan({ attributes: saying("in an attribute") }),
      makeSpan({ events: [{ name, attributes: saying("in an event") }] }),
      logged,
    ]);
    await server.call("POST", "/v1/traces", body, { ...headers, "langsmith-project": watched.project });
    expect(await watched.settled(3)).toMatchObject({ scored: 3 });
    for (const words of ["in an attribute", "in an event", "in a record"])
      expect(callsAbout(words)).toHaveLength(1);
  });

  test("it waits for the messages of a model call whose log records come after it", async () => {
    const watched = await watch(server, judge({ mapping: { answer: "outputs.messages[0].content" } }));
    const span = makeSpan({
      attributes: { "gen_ai.operation.name": "chat", "langsmith.trace.session_name": watched.project },
    });
    await server.call("POST", "/v1/traces", ...tracesAsJson([span]));
    expect(await watched.status()).toMatchObject({ matched: 0 });
    const choice = { eventName: "gen_ai.choice", body: { message: { content: "logged late" } } };
    await server.call("POST", "/v1/logs", ...logsAsJson(span, [choice]));
    expect(await watched.settled(1)).toMatchObject({ scored: 1 });
    expect(callsAbout("logged late")).toHaveLength(1);
  });
});
