/**
 * The word index's format. A segment lists some traces by position, and holds their words in buckets. A posting is
 * a word's hash and a position in 32 bits; a bucket is its sorted postings, as differences in LEB128. Words that
 * share a hash only add candidates, since every candidate's text is checked.
 */
import { hashText } from "../../lib/hash.ts";

export const bucketCount = 128;
export const segmentCapacity = 2 ** 14;

/** Where a word's postings are, and the lowest of them. */
export function placeOf(word: string): { bucket: number; base: number } {
  const hash = hashText(word);
  return { bucket: hash & (bucketCount - 1), base: (hash & -segmentCapacity) >>> 0 };
}

export function encodePostings(postings: number[]): Uint8Array {
  const bytes = new Uint8Array(postings.length * 5);
  let length = 0;
  let previous = -1;
  for (const posting of new Uint32Array(postings).sort()) {
    if (posting === previous) continue;
    let rest = posting - previous - 1;
    for (; rest > 0x7f; rest >>>= 7) bytes[length++] = (rest & 0x7f) | 0x80;
    bytes[length++] = rest;
    previous = posting;
  }
  return bytes.slice(0, length);
}

/** Those from `low` up to, but not including, `high`. */
export function decodePostings(bytes: Uint8Array, low = 0, high = 2 ** 32): number[] {
  const postings: number[] = [];
  let posting = -1;
  for (let index = 0; index < bytes.length; ) {
    let difference = 0;
    for (let shift = 0, byte = 0x80; byte > 0x7f; shift += 7) {
      byte = bytes[index++] as number;
      difference |= (byte & 0x7f) << shift;
    }
    posting += (difference >>> 0) + 1;
    if (posting >= high) break;
    if (posting >= low) postings.push(posting);
  }
  return postings;
}
