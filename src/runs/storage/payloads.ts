/** A run's large fields live apart from its row, in compressed blocks that are never rewritten. */
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import type { Sql } from "../../db/tables.ts";
import { distinct } from "../../lib/collections.ts";
import type { StoredRun } from "../tables.ts";

/** Stored by position: append only. */
export const payloadFields = [
  "inputs",
  "outputs",
  "extra",
  "dottedOrder",
  "events",
  "error",
  "serialized",
] as const;
export type PayloadField = (typeof payloadFields)[number];

/** JSON text, as it arrived. */
export type PayloadTexts = Partial<Record<PayloadField, string>>;

/** A stretch of a block's text, in UTF-16 units. */
export type Place = [block: number, start: number, length: number];

type HasPayload = Pick<StoredRun, "payload">;

export const placesOf = (run: HasPayload): (Place | null)[] => JSON.parse(run.payload);

/** Roughly the memory that reading a run's payloads takes. */
export const payloadLength = (run: HasPayload): number =>
  placesOf(run).reduce((total, place) => total + (place?.[2] ?? 0), 0);

/** Brotli's fast setting beats both deflate and WebAssembly zstd on trace-sized text, and has a long window. */
export function compressBlock(text: string): Buffer {
  const params = { [constants.BROTLI_PARAM_QUALITY]: 1, [constants.BROTLI_PARAM_SIZE_HINT]: text.length };
  // A copy of its own: a slice of zlib's buffer would take that whole buffer to the database thread.
  return Buffer.from(new Uint8Array(brotliCompressSync(text, { params })).buffer);
}

export const decompressBlock = (content: Uint8Array): string => brotliDecompressSync(content).toString();

/** The chosen fields of each run, in the order of `runs`. */
export async function readPayloads(
  handle: Sql,
  runs: HasPayload[],
  fields: readonly PayloadField[] = payloadFields,
): Promise<PayloadTexts[]> {
  const indexes = fields.map((field) => payloadFields.indexOf(field));
  const wanted = runs.map(placesOf).map((places) => indexes.map((index) => places[index]));
  const serials = distinct(wanted.flatMap((places) => places.map((place) => place?.[0])));
  const blocks = serials.length
    ? await handle.selectFrom("blocks").select(["serial", "content"]).where("serial", "in", serials).execute()
    : [];
  const texts = new Map(blocks.map(({ serial, content }) => [serial, decompressBlock(content)]));

  return wanted.map((places) => {
    const payloads: PayloadTexts = {};
    for (const [index, place] of places.entries()) {
      if (place)
        payloads[fields[index] as PayloadField] = texts.get(place[0])?.slice(place[1], place[1] + place[2]);
    }
    return payloads;
  });
}

const portionLength = 16_000_000;

/** Splits runs into portions whose payloads are small enough to read at once. */
export function inPortions<Item extends HasPayload>(runs: Item[]): Item[][] {
  const portions: Item[][] = [];
  let length = Number.POSITIVE_INFINITY;
  for (const run of runs) {
    if (length >= portionLength) {
      portions.push([]);
      length = 0;
    }
    portions.at(-1)?.push(run);
    length += payloadLength(run);
  }
  return portions;
}
