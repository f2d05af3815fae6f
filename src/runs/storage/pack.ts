import type { Tables } from "../../db/tables.ts";
import { groupBy } from "../../lib/collections.ts";
import type { Draft } from "./draft.ts";
import type { Label } from "./labels.ts";
import { compressBlock, payloadFields, placesOf } from "./payloads.ts";

/** Reading one run decompresses no more than this, beside the run itself. */
const blockLength = 128 * 1024;

/** The most serials that packing one run takes: a block, and a set each for metadata and tags. */
export const serialsPerRun = 3;

/** A run looks this far back for a set that it can share. */
const comparedSets = 16;

export interface Packed {
  blocks: Tables["blocks"][];
  labels: Tables["labels"][];
}

/** Packs the drafts' new payloads and labels by trace, since spans repeat each other, and points the runs at them. */
export function pack(workspace: number, drafts: Draft[], firstSerial: number): Packed {
  const packed: Packed = { blocks: [], labels: [] };
  let serial = firstSerial;
  const withContent = drafts.filter(({ texts, tags }) => tags || Object.keys(texts).length > 0);

  for (const [traceId, members] of groupBy(withContent, ({ run }) => run.traceId)) {
    for (const group of splitByLength(members)) {
      const block = serial++;
      const text = placeTexts(group, block);
      const sets: Label[][] = [];
      const setOf = (labels: Label[]): number | null => {
        if (labels.length === 0) return null;
        const recent = sets.slice(-comparedSets);
        const found = recent.findIndex((set) => areSame(set, labels));
        if (found >= 0) return serial - recent.length + found;
        sets.push(labels);
        for (const { key, value, number } of labels)
          packed.labels.push({ labelSet: serial, key, value, number, workspace });
        return serial++;
      };
      for (const { run, metadata, tags } of group) {
        if (metadata) run.metadataSet = setOf(metadata);
        if (tags) run.tagSet = setOf(tags);
      }
      packed.blocks.push({
        serial: block,
        workspace,
        traceId,
        labelSets: sets.length,
        content: compressBlock(text),
      });
    }
  }
  return packed;
}

const areSame = (some: Label[], others: Label[]): boolean =>
  some.length === others.length &&
  some.every(
    ({ key, value, number }, index) =>
      value === others[index]?.value && key === others[index].key && number === others[index].number,
  );

function splitByLength(drafts: Draft[]): Draft[][] {
  const groups: Draft[][] = [];
  let length = Number.POSITIVE_INFINITY;
  for (const draft of drafts) {
    const added = Object.values(draft.texts).reduce((total, text) => total + text.length, 0);
    if (length + added > blockLength) {
      groups.push([]);
      length = 0;
    }
    groups.at(-1)?.push(draft);
    length += added;
  }
  return groups;
}

/** Returns the block's text. A parent and its child often hold the same text, which is then stored once. */
function placeTexts(drafts: Draft[], block: number): string {
  // By length, because hashing every text would cost more than the few repeats that this misses.
  const latest = new Map<number, { text: string; start: number }>();
  let content = "";
  for (const { run, texts } of drafts) {
    const places = placesOf(run);
    for (const [index, field] of payloadFields.entries()) {
      const text = texts[field];
      if (text === undefined) continue;
      let placed = latest.get(text.length);
      if (placed?.text !== text) {
        placed = { text, start: content.length };
        latest.set(text.length, placed);
        content += text;
      }
      places[index] = [block, placed.start, text.length];
    }
    run.payload = JSON.stringify(places);
  }
  return content;
}
