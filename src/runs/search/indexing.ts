/** Fills the word index in the background. A run waits in a job until then, where searches still find it. */
import { sql } from "kysely";
import type { Scope } from "../../access/context.ts";
import { insertRows } from "../../db/bulk.ts";
import type { Sql } from "../../db/tables.ts";
import { chunksOf, distinct, groupBy } from "../../lib/collections.ts";
import { nowMicros, second } from "../../lib/time.ts";
import type { Jobs } from "../../queue/job-worker.ts";
import { enqueue } from "../../queue/jobs.ts";
import { inPortions, readBlocks } from "../storage/payloads.ts";
import { addWords } from "./add-words.ts";
import type { Buckets } from "./index-thread.ts";
import { segmentCapacity } from "./postings.ts";
import { searchedFields } from "./words.ts";

declare module "../../queue/jobs.ts" {
  interface JobKinds {
    indexWords: { runIds: string[] };
  }
}

const runsPerJob = 50;
/** A segment with fewer traces is added to. With a full batch of jobs, it stays within its capacity. */
const fullSegment = 1000;
export const jobsPerSegment = 200;

export function awaitIndexing(tx: Sql, workspace: number, runIds: string[]): Promise<void> {
  // Jobs come due together, and more rarely for a trickle of runs, which would rewrite a segment for each.
  const tick = (runIds.length < runsPerJob ? 5 : 1) * second;
  const readyAt = Math.ceil(nowMicros() / tick) * tick;
  return enqueue(
    tx,
    workspace,
    "indexWords",
    chunksOf(runIds, runsPerJob).map((runIds) => ({ payload: { runIds }, readyAt })),
  );
}

export async function indexWords(
  scope: Scope,
  { payloads, finish, signal }: Jobs<{ runIds: string[] }>,
): Promise<void> {
  const { db, workspace } = scope;
  const runs = await db.read
    .selectFrom("runs")
    .select(["traceId", "name", "payload"])
    .where("id", "in", distinct(payloads.flatMap(({ runIds }) => runIds)))
    .where("workspace", "=", workspace)
    .execute();
  if (runs.length === 0) return;
  const traces = groupBy(runs, ({ traceId }) => traceId);
  let { serial: segment, size, buckets } = await openSegment(scope);
  const placed = [...traces.values()].flatMap((members, index) =>
    members.map(({ name, payload }) => ({ position: size + index, name, payload })),
  );
  for (const portion of inPortions(placed)) {
    signal.throwIfAborted();
    buckets = await addWords({
      buckets,
      runs: portion,
      blocks: await readBlocks(db.read, portion, searchedFields),
    });
  }

  const postings = Array.from(buckets, ([bucket, content]) => ({ segment, bucket, workspace, content }));
  const entries = Array.from(traces.keys(), (traceId, index) => ({
    serial: segment * segmentCapacity + size + index,
    workspace,
    traceId,
  }));
  await finish(async (tx) => {
    if (size === 0)
      await tx.insertInto("wordSegments").values({ serial: segment, workspace, size }).execute();
    await tx
      .updateTable("wordSegments")
      .set({ size: size + traces.size })
      .where("serial", "=", segment)
      .where("size", "=", size)
      .returning("serial")
      .executeTakeFirstOrThrow(
        () => new Error("The word index's open segment changed while it was being added to"),
      );
    await insertRows(tx, "wordPostings", postings, { replaceBy: ["segment", "bucket"] });
    await insertRows(tx, "wordTraces", entries);
  });
}

async function openSegment({
  db,
  workspace,
}: Scope): Promise<{ serial: number; size: number; buckets: Buckets }> {
  const open = await db.read
    .selectFrom("wordSegments")
    .select(["serial", "size"])
    .where("workspace", "=", workspace)
    .where("size", "<", fullSegment)
    .limit(1)
    .executeTakeFirst();
  if (!open) return { serial: await db.reserveSerials(), size: 0, buckets: new Map() };
  const stored = await db.read
    .selectFrom("wordPostings")
    .select(["bucket", "content"])
    .where("segment", "=", open.serial)
    .execute();
  return { ...open, buckets: new Map(stored.map(({ bucket, content }) => [bucket, content])) };
}

/** For traces that have no runs left. A segment goes with the last of its traces. */
export async function forgetWords(tx: Sql, workspace: number, traceIds: string[]): Promise<void> {
  const forgotten = await tx
    .deleteFrom("wordTraces")
    .where("traceId", "in", traceIds)
    .where("workspace", "=", workspace)
    .returning("serial")
    .execute();
  const first = sql`word_segments.serial * ${sql.lit(segmentCapacity)}`;
  await tx
    .deleteFrom("wordSegments")
    .where("serial", "in", distinct(forgotten.map(({ serial }) => Math.floor(serial / segmentCapacity))))
    .where("size", ">=", fullSegment)
    .where(
      sql<boolean>`not exists (select 1 from word_traces where word_traces.serial between ${first} and ${first} + word_segments.size - 1)`,
    )
    .execute();
}
