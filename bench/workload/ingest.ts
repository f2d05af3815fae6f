import assert from "node:assert/strict";
import { withIngestFloor } from "../floor/ingest.ts";
import { caughtUp, type Plumbline, withPlumbline } from "../frame/plumbline.ts";
import { memoryMegabytes, perSecond, stopwatch } from "../frame/processes.ts";
import { type Figure, Figures, type Settings } from "../frame/row.ts";
import { withStorage } from "../frame/storage.ts";
import { type IngestRequest, type Protocol, requestsOf, sendAll } from "./requests.ts";
import { facts, Workload } from "./traces.ts";

/** Every span is there, with its trace's tokens, and can be found by a word. */
export async function checkStored(
  { client }: Plumbline,
  { project, spanCount, traceCount }: Workload,
): Promise<void> {
  const { count, usage } = await client.runs.stats({ project });
  const tokens = Array.from({ length: traceCount }, (_, index) => facts.tokens(index)).reduce(
    (sum, one) => sum + one,
  );
  assert.deepEqual([count, usage.totalTokens], [traceCount, tokens]);
  assert.equal((await client.runs.stats({ project, rootsOnly: false })).count, spanCount);
  assert.equal((await client.runs.list({ project, search: `ticket${traceCount - 1}` })).runs.length, 1);
}

export interface Delivery {
  requests: IngestRequest[];
  check(server: Plumbline): Promise<void>;
}

export function generated(protocol: Protocol): (size: number, seed: number) => Delivery {
  return (size, seed) => {
    const workload = new Workload(size, seed);
    return {
      requests: [...requestsOf(workload, protocol)],
      check: (server) => checkStored(server, workload),
    };
  };
}

/** Each repeat has new data and empty storage. The requests are written before the clock starts. */
export async function measureIngest(
  settings: Settings,
  prepare: (size: number, seed: number) => Delivery,
): Promise<Figure[]> {
  const figures = new Figures();
  const { size, seed, repeats } = settings;
  for (let repeat = 0; repeat < repeats; repeat++) {
    const { requests, check } = prepare(size, seed + repeat);
    figures.add("request bytes for a span", "B", {
      value: requests.reduce((sum, { body }) => sum + body.length, 0) / size,
    });

    await withStorage(settings, async (storage) => {
      await withPlumbline(storage, async (server) => {
        const elapsed = stopwatch(server.pids);
        await sendAll(server.url, requests);
        figures.add("durable and searchable", "spans/s", perSecond(size, elapsed()));
        await caughtUp(server);
        const { cpuSeconds } = elapsed();
        figures.add("with word index and rollups", "spans/CPU-s", { value: size / cpuSeconds, cpuSeconds });
        figures.add("peak memory", "MB", { value: memoryMegabytes(server.pids[0], "peak") });
        await check(server);
      });
      figures.add("disk for a span", "B", { value: (await storage.bytes()) / size });
    });

    await withStorage(settings, (storage) =>
      withIngestFloor(storage, async ({ url, pids }) => {
        const elapsed = stopwatch(pids);
        await sendAll(url, requests);
        figures.add("durable and searchable", "spans/s", perSecond(size, elapsed()), "floor");
        assert.equal(Number(await (await fetch(url)).text()), size);
      }),
    );
  }
  return figures.all.sort((a, b) => a.work.localeCompare(b.work));
}
