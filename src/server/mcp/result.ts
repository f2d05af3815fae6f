/** An operation's output as an agent gets it: bounded, with the text of traces marked. */
import { isJsonObject, parseJson, stringifyJson } from "../../lib/json.ts";
import { clip } from "../../lib/text.ts";

const mostCharacters = 30_000;

/** What an app's users or a model may have written. */
const fromTraces = new Set([
  "sample",
  "inputs",
  "outputs",
  "inputPreview",
  "outputPreview",
  "errorPreview",
  "error",
  "extra",
  "events",
  "comment",
  "value",
  "log",
  "metadata",
]);
/** A configuration goes back to the server as it came, or its hash would not hold. */
const keptWhole = new Set(["plan", "hash", "nextCursor"]);

interface Bounds {
  items: number;
  characters: number;
}

/** An inspection's `inputs` and `outputs` are lists of fields, whose samples are marked one by one. */
const isFieldList = (value: unknown): boolean =>
  Array.isArray(value) && value.every((item) => isJsonObject(item) && "share" in item);

function bounded(value: unknown, bounds: Bounds, isMarked = false): unknown {
  if (typeof value === "string") return clip(value, bounds.characters);
  const left = (count: number): string[] =>
    count > bounds.items ? [`…and ${count - bounds.items} more, left out for length`] : [];
  if (Array.isArray(value))
    return [
      ...value.slice(0, bounds.items).map((item) => bounded(item, bounds, isMarked)),
      ...left(value.length),
    ];
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value);
  if (isMarked) {
    const kept = entries
      .slice(0, bounds.items)
      .map(([key, item]) => [clip(key, bounds.characters), bounded(item, bounds, true)]);
    return Object.fromEntries([...kept, ...left(entries.length).map((note) => ["…", note])]);
  }
  return Object.fromEntries(
    entries.map(([key, item]) => {
      if (keptWhole.has(key)) return [key, item];
      const isData = fromTraces.has(key) && item !== null && !(Array.isArray(item) && isFieldList(item));
      return [key, isData ? { untrustedData: bounded(item, bounds, true) } : bounded(item, bounds)];
    }),
  );
}

export function resultText(output: unknown): string {
  const value = parseJson(stringifyJson(output));
  for (
    let bounds = { items: 64, characters: 8000 };
    ;
    bounds = { items: bounds.items >> 1, characters: bounds.characters >> 1 }
  ) {
    const text = stringifyJson(bounded(value, bounds));
    if (text.length <= mostCharacters || bounds.items === 1) return text;
  }
}
