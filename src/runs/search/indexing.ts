/** Fills the word index in the background. A run waits in a job until then, where searches still find it. */
import { setImmediate as letOthersRun } from "node:timers/promises";
import { sql } from "kysely";
import type { Scope } from "../../access/context.ts";
import { insertRows } from "../../db/bulk.ts";
import type { Sql } from "../../db/tables.ts";
import { chunksOf, distinct, groupBy } from "../../lib/collections.ts";
import { nowMicros, second } from "../../lib/time.ts";
import type { Jobs } from "../../queue/job-worker.ts";
import { enqueue } from "../../queue/jobs.ts";
import { inPortions, type PayloadTexts, readPayloads } from "../storage/payloads.ts";
import { bucketCount, decodePostings, encodePostings, placeOf, segmentCapacity } from "./postings.ts";
import { searchedFields, searchedTexts, wordsIn } from "./words.ts";

declare module "../../queue/jobs.ts" {
  interface JobKinds {
    indexWords: { runIds: string[] };
  }
}

const runsPerJob = 50;
/** A segment with fewer traces is added to. With a full batch of jobs, it stays within its capacity. */
const fullSegment = 1000;
export const jobsPerSegment = 200;
/** Jobs come due together, so that a trickle of runs does not rewrite a segment for each. */
const tick = 5 * second;

export function awaitIndexing(tx: Sql, workspace: number, runIds: string[]): Promise<void> {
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
  const { workspace } = scope;
  const { serial: segment, size, buckets } = await openSegment(scope);
  const positions = new Map<string, number>();
  for await (const [traceId, words] of wordsByTrace(
    scope,
    distinct(payloads.flatMap(({ runIds }) => runIds)),
  )) {
    signal.throwIfAborted();
    const position = positions.get(traceId) ?? size + positions.size;
    positions.set(traceId, position);
    for (const word of words) {
      const { bucket, base } = placeOf(word);
      buckets[bucket]?.push(base + position);
    }
  }
  if (positions.size === 0) return;

  const postings: { segment: number; bucket: number; workspace: number; content: Uint8Array }[] = [];
  for (const [bucket, members] of buckets.entries()) {
    if (members.length > 0) postings.push({ segment, bucket, workspace, content: encodePostings(members) });
    await letOthersRun();
  }
  await finish(async (tx) => {
    if (size === 0)
      await tx.insertInto("wordSegments").values({ serial: segment, workspace, size }).execute();
    await tx
      .updateTable("wordSegments")
      .set({ size: size + positions.size })
      .where("serial", "=", segment)
      .where("size", "=", size)
      .returning("serial")
      .executeTakeFirstOrThrow(
        () => new Error("The word index's open segment changed while it was being added to"),
      );
    await insertRows(tx, "wordPostings", postings, { replaceBy: ["segment", "bucket"] });
    await insertRows(
      tx,
      "wordTraces",
      Array.from(positions, ([traceId, position]) => ({
        serial: segment * segmentCapacity + position,
        workspace,
        traceId,
      })),
    );
  });
}

async function openSegment({
  db,
  workspace,
}: Scope): Promise<{ serial: number; size: number; buckets: number[][] }> {
  const open = await db.read
    .selectFrom("wordSegments")
    .select(["serial", "size"])
    .where("workspace", "=", workspace)
    .where("size", "<", fullSegment)
    .limit(1)
    .executeTakeFirst();
  const buckets = Array.from({ length: bucketCount }, (): number[] => []);
  if (!open) return { serial: await db.reserveSerials(), size: 0, buckets };
  const stored = await db.read
    .selectFrom("wordPostings")
    .select(["bucket", "content"])
    .where("segment", "=", open.serial)
    .execute();
  for (const { bucket, content } of stored) buckets[bucket] = decodePostings(content);
  return { ...open, buckets };
}

/** Few enough that requests are not kept waiting while their text is read. */
const runsPerTurn = 100;

async function* wordsByTrace({ db, workspace }: Scope, runIds: string[]): AsyncGenerator<[string, string[]]> {
  const runs = await db.read
    .selectFrom("runs")
    .select(["traceId", "name", "payload"])
    .where("id", "in", runIds)
    .where("workspace", "=", workspace)
    .execute();
  const byTrace = [...groupBy(runs, ({ traceId }) => traceId).values()].flat();
  for (const portion of chunksOf(byTrace, runsPerTurn).flatMap(inPortions)) {
    const payloads = await readPayloads(db.read, portion, searchedFields);
    const read = portion.map(({ traceId, name }, index) => ({
      traceId,
      texts: searchedTexts(name, payloads[index] as PayloadTexts),
    }));
    // The runs of a trace pass the same texts along.
    for (const [traceId, members] of groupBy(read, ({ traceId }) => traceId))
      yield [traceId, wordsIn(new Set(members.flatMap(({ texts }) => texts)))];
  }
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
