/** Reads words on a thread of its own, so that requests do not wait for it. */
import { constants, getPriority, setPriority } from "node:os";
import { parentPort } from "node:worker_threads";
import { chunksOf, groupBy } from "../../lib/collections.ts";
import { type Blocks, type PayloadTexts, unpackPayloads } from "../storage/payloads.ts";
import { bucketCount, decodePostings, encodePostings, placeOf } from "./postings.ts";
import { searchedFields, searchedTexts, wordsIn } from "./words.ts";

/** A segment's encoded postings, by bucket. */
export type Buckets = Map<number, Uint8Array>;

export interface Addition {
  buckets: Buckets;
  /** Those of a trace are next to each other. */
  runs: { position: number; name: string | null; payload: string }[];
  blocks: Blocks;
}

/** Few enough that their text is short-lived garbage. */
const runsAtOnce = 50;

function add({ buckets, runs, blocks }: Addition): Buckets {
  const postings = Array.from({ length: bucketCount }, (_, bucket) =>
    decodePostings(buckets.get(bucket) ?? new Uint8Array()),
  );
  // Drops most of the repeats of a word within a trace, which spares sorting them.
  const recent = new Int32Array(bucketCount << 8).fill(-1);
  for (const some of chunksOf(runs, runsAtOnce)) {
    const payloads = unpackPayloads(blocks, some, searchedFields);
    const read = some.map(({ position, name }, index) => ({
      position,
      texts: searchedTexts(name, payloads[index] as PayloadTexts),
    }));
    for (const [position, members] of groupBy(read, ({ position }) => position)) {
      // The runs of a trace pass the same texts along.
      for (const word of wordsIn(new Set(members.flatMap(({ texts }) => texts)))) {
        const { bucket, base } = placeOf(word);
        // As a signed integer, which the engine stores more cheaply.
        const posting = base | position;
        const slot = ((base >>> 24) << 7) | bucket;
        if (recent[slot] !== posting) postings[bucket]?.push(posting);
        recent[slot] = posting;
      }
    }
  }
  return new Map(
    postings.flatMap((listed, bucket) => (listed.length > 0 ? [[bucket, encodePostings(listed)]] : [])),
  );
}

// Only on Linux has each thread its own priority.
if (process.platform === "linux")
  setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

parentPort?.on("message", (addition: Addition) => parentPort?.postMessage(add(addition)));
