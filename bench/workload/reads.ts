/** What people ask of a project. Each read checks its answer against the facts of the workload. */
import assert from "node:assert/strict";
import type { Client, InputOf } from "../../src/client/client.ts";
import { metadataEquals } from "../../src/lib/filter/write.ts";
import { facts, period, spansPerTrace, type Workload } from "./traces.ts";

export const isScored = (index: number): boolean => index % 4 === 0;

/** Each takes the number of the call, and asks about something else on each where it can. */
export function readsOf(client: Client, workload: Workload): Record<string, (call: number) => Promise<void>> {
  const { project, traceCount } = workload;
  const indexes = Array.from({ length: traceCount }, (_, index) => index);
  const some = (call: number): number => ((call + 1) * 104_729) % traceCount;
  const count = (holds: (index: number) => boolean): number => indexes.filter(holds).length;
  const [errors, scored] = [count(facts.fails), count(isScored)];

  /** `step` apart, from the newest that holds. */
  const expectPage = async (
    criteria: Partial<InputOf<Client["runs"]["list"]>>,
    remainder: number,
    step: number,
  ): Promise<void> => {
    const { runs } = await client.runs.list({ project, ...criteria });
    const expected: number[] = [];
    const newest = remainder + Math.floor((traceCount - 1 - remainder) / step) * step;
    for (let index = newest; index >= 0 && expected.length < 50; index -= step)
      expected.push(workload.startOf(index));
    assert.deepEqual(
      runs.map(({ startTime }) => startTime),
      expected,
    );
  };

  return {
    "newest 50 traces": () => expectPage({}, 0, 1),
    async "one trace"(call) {
      const { runs } = await client.runs.trace({ id: workload.trace(some(call)).spans[0].id });
      assert.equal(runs.length, spansPerTrace);
    },
    "metadata filter, rare value": (call) =>
      expectPage({ filter: metadataEquals("customer", facts.customer(some(call))) }, some(call) % 1999, 1999),
    "metadata filter, common value": (call) =>
      expectPage({ filter: metadataEquals("plan", facts.plan(call)) }, call % 3, 3),
    "word in one trace": (call) => expectPage({ search: `ticket${some(call)}` }, some(call), traceCount),
    "word in 1 of 40 traces": () => expectPage({ search: "refund" }, 3, 40),
    "two common words": () => expectPage({ search: "delivery production" }, 1, 2),
    async "30-day dashboard"() {
      const total = (await client.charts.series({ project, ...period })).series[0]?.total;
      assert.deepEqual([total?.count, total?.errors, total?.scores[0]?.n], [traceCount, errors, scored]);
    },
    async "newest 50 threads"() {
      assert.equal((await client.threads.list({ project })).threads[0]?.id, facts.thread(traceCount - 1));
    },
    async "30-day dashboard by metadata"() {
      const { series } = await client.charts.series({
        project,
        ...period,
        groupBy: { by: "metadata", key: "plan" },
      });
      assert.equal(
        series.find(({ group }) => group === facts.plan(0))?.total.count,
        Math.ceil(traceCount / 3),
      );
    },
  };
}
