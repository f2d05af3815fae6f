import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chunksOf } from "../../src/lib/collections.ts";
import { newId } from "../../src/lib/ids.ts";
import { caughtUp, type Plumbline, withPlumbline } from "../frame/plumbline.ts";
import { memoryMegabytes, perSecond, stopwatch, timeCalls } from "../frame/processes.ts";
import { Figures, type Row } from "../frame/row.ts";
import { queryPostgres, withStorage } from "../frame/storage.ts";
import { checkStored } from "../workload/ingest.ts";
import { isScored, readsOf } from "../workload/reads.ts";
import {
  type IngestRequest,
  multipart,
  multipartRequest,
  requestsOf,
  sendAll,
} from "../workload/requests.ts";
import { Workload } from "../workload/traces.ts";

const callsPerRepeat = 5;
/** Written ahead, to be sent while the reads are timed. */
const concurrentSpans = 50_000;

export const row: Row = {
  summary: "Lists, filters, search and dashboards, idle and during ingest; disk",
  size: { of: "spans", usual: 1_000_000 },
  run(settings) {
    const { size, seed, repeats, keep } = settings;
    const workload = new Workload(size, seed);
    const figures = new Figures();

    return withStorage(
      settings,
      async (storage) => {
        const loaded = join(storage.directory, "loaded");
        if (!existsSync(loaded)) {
          rmSync(storage.directory, { recursive: true });
          await withPlumbline(storage, (server) => load(server, workload, figures));
          figures.add("disk for a span", "B", { value: (await storage.bytes()) / size });
          // Autovacuum would do this within a minute.
          if (storage.postgres) await queryPostgres(storage.postgres.url, "analyze");
          writeFileSync(loaded, "");
        }
        await withPlumbline(storage, async (server) => {
          await caughtUp(server);
          const reads = Object.entries(readsOf(server.client, workload));
          for (const [work, read] of reads) {
            await read(0);
            for (const sample of await timeCalls(server.pids, repeats * callsPerRepeat, (call) =>
              read(call + 1),
            ))
              figures.add(work, "ms", sample);
          }
          await duringIngest(
            server,
            new Workload(Math.min(size, concurrentSpans), seed + 1, "concurrent"),
            async (call) => {
              for (const [work, read] of reads.filter(([work]) => !/threads|by metadata/.test(work))) {
                const start = performance.now();
                await read(call);
                figures.add(`${work}, during ingest`, "ms", { value: performance.now() - start });
              }
            },
          );
        });
        return figures.all;
      },
      keep && join(keep, `queries-${size}-${seed}`),
    );
  },
};

async function load(server: Plumbline, workload: Workload, figures: Figures): Promise<void> {
  console.error(`Loading ${workload.spanCount.toLocaleString("en-US")} spans…`);
  const elapsed = stopwatch(server.pids);
  await sendAll(server.url, requestsOf(workload, multipart));
  await sendAll(server.url, scoreRequests(workload));
  await caughtUp(server);
  figures.add("generate, load, score and index", "spans/s", perSecond(workload.spanCount, elapsed()));
  figures.add("peak memory while loading", "MB", { value: memoryMegabytes(server.pids[0], "peak") });
  await checkStored(server, workload);
}

function* scoreRequests(workload: Workload): Generator<IngestRequest> {
  const scored = Array.from({ length: workload.traceCount }, (_, index) => index).filter(isScored);
  for (const indexes of chunksOf(scored, 100)) {
    yield multipartRequest(
      indexes.map((index) => [
        `feedback.${newId()}`,
        { run_id: workload.trace(index).spans[0].id, key: "helpful", score: index % 5 ? 1 : 0 },
      ]),
    );
  }
}

/** Calls `read` again and again while another project is being filled. That project is deleted afterwards. */
async function duringIngest(
  server: Plumbline,
  workload: Workload,
  read: (call: number) => Promise<void>,
): Promise<void> {
  let isSending = true;
  const sending = sendAll(server.url, [...requestsOf(workload, multipart)]).finally(() => {
    isSending = false;
  });
  for (let call = 0; isSending; call++) await read(call);
  await sending;
  await server.client.runs.deleteMatching({ project: workload.project });
}
