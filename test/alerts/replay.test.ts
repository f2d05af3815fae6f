import { describe, expect, test } from "vitest";
import { hasReferenceData, readReference } from "../support/reference-data.ts";
import { databases, useServer } from "../support/server.ts";
import { micros, minute, sendTraffic, times } from "./traffic.ts";

const start = Date.parse("2026-03-02T00:00Z");
const atMinute = (minutes) => start + minutes * minute;

describe.each(databases)("on %s", (database) => {
  const server = useServer({ database });
  const replay = (watch, from = start, to = atMinute(180)) =>
    server.client.alerts.replay({
      watch: { windowMinutes: 10, delayMinutes: 0, minCount: 10, ...watch },
      from: micros(from),
      to: micros(to),
    });
  const spansOf = ({ incidents }) =>
    incidents.map((one) =>
      [one.openedAt, one.resolvedAt].map((time) => time && (time / 1000 - start) / minute),
    );

  test("thresholds find a bad half hour, each in its own unit", async () => {
    const usage = (total_cost) => ({
      usage_metadata: { input_tokens: 1, output_tokens: 1, total_tokens: 2, total_cost },
    });
    const run = (index) => {
      const isBad = index >= 60 && index < 90;
      const fields = isBad ? { error: "Down", takes: 9000, tags: ["eu"] } : { score: 1 };
      return { at: atMinute(index), run_type: "llm", outputs: usage(isBad ? 1 : 0.01), ...fields };
    };
    await sendTraffic(server, "hour", times(180, run));
    const spans = async (watch) => spansOf(await replay({ project: "hour", ...watch }));
    expect(await spans({ metric: "errors", threshold: 0.3 })).toEqual([[64, 102]]);
    expect(await spans({ metric: "coverage", key: "good", threshold: 0.7 })).toEqual([[64, 102]]);
    expect(await spans({ metric: "latency", threshold: 5 })).toEqual([[61, 105]]);
    expect(await spans({ metric: "cost", threshold: 5 })).toEqual([[65, 101]]);
    expect(await spans({ metric: "score", key: "good", threshold: 0.9 })).toEqual([]);
    expect(await spans({ metric: "errors", threshold: 0.3, filter: 'not(has(tags, "eu"))' })).toEqual([]);
    // When traffic stops, nothing shows that it has recovered.
    expect(await spans({ metric: "errors", threshold: 0.3, filter: 'has(tags, "eu")' })).toEqual([
      [70, null],
    ]);
  });

  test("one long bad thread is one value for drift, and many bad threads are an incident", async () => {
    for (const project of ["one", "many"]) {
      await sendTraffic(server, project, [
        ...times(60, (index) => ({ at: atMinute(index - 60), score: 1 })),
        ...times(40, (index) => ({
          at: atMinute(index),
          score: 0,
          thread: project === "one" ? "chat" : `chat-${index}`,
        })),
      ]);
    }
    const drift = { metric: "score", key: "good", method: "drift", baselineCount: 60 };
    expect((await replay({ ...drift, project: "one" })).incidents).toEqual([]);
    expect((await replay({ ...drift, project: "many" })).incidents).toMatchObject([{ resolvedAt: null }]);
    expect((await replay({ ...drift, project: "one", baselineCount: 100 })).reading.text).toContain(
      "61 of 100",
    );
  });

  test.runIf(hasReferenceData)(
    "NAB: the published limit, and three incidents for its eleven alarms",
    async () => {
      const rows = readReference("data/nab/ec2_request_latency_system_failure.csv")
        .trim()
        .split("\n")
        .slice(1);
      const runs = rows.map((row) => ({
        at: Date.parse(`${row.split(",")[0]}Z`),
        takes: 1000 * row.split(",")[1],
      }));
      await sendTraffic(server, "nab", runs);
      const watch = { metric: "latency", project: "nab", method: "drift", baselineCount: 1000, tolerance: 0 };
      const { line, incidents } = await replay(watch, runs[1000].at, runs.at(-1).at + 1);
      expect(line).toBeCloseTo(0.06531382, 7);
      expect(incidents[0].summary).toContain("above 47.7 s");
      // A month holds more than the file's 3,032 readings, so the alarm needs more evidence than the published one.
      const late = incidents[0].openedAt / 1000 - Date.parse("2014-03-10T23:26Z");
      expect(late).toBeGreaterThanOrEqual(0);
      expect(late).toBeLessThan(60 * minute);
      expect(incidents).toHaveLength(3);
    },
  );

  test("an alert that could never work is refused, with the cause", async () => {
    await server.client.projects.create({ name: "empty" });
    const refusal = (watch, from) =>
      replay({ project: "empty", ...watch }, from).catch(({ message }) => message);
    expect(await refusal({ metric: "score", threshold: 1 })).toContain("needs a key");
    expect(await refusal({ metric: "errors" })).toContain("needs a threshold");
    expect(await refusal({ metric: "errors", threshold: 5 })).toContain("from 0 to 1");
    expect(await refusal({ metric: "cost", method: "drift" })).toContain("Drift is for");
    expect(await refusal({ metric: "cost", threshold: 1, filter: "eq(colour, 1)" })).toContain("colour");
    expect(await refusal({ metric: "cost", threshold: 1 }, 0)).toContain("at most 30 days");
  });
});
