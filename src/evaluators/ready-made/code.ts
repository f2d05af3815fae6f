/** Each is ordinary code with its settings on top, so that users can read it and change it. */
import type { JsonObject } from "../../lib/json.ts";
import { personalData } from "./python.ts";
import type { ReadyMade } from "./ready-made.ts";

const pick = String.raw`
// What a path such as messages[-1].content names. Without one: the last message, or the only value.
function pick(payload, path, side) {
  if (payload == null) throw new Error("There is no " + side);
  let value = payload;
  for (const step of path.match(/[^.[\]]+/g) ?? []) {
    const next = Array.isArray(value) ? value.at(Number(step)) : value?.[step];
    if (next === undefined) throw new Error("The " + side + " has no " + step + ". It has: " + Object.keys(value ?? {}).join(", "));
    value = next;
  }
  if (path) return value;
  const message = value.messages?.at(-1) ?? value.choices?.[0]?.message ?? value;
  return message.kwargs?.content ?? message.content ?? (Object.keys(value).length === 1 ? Object.values(value)[0] : value);
}

function text(value) {
  const sorted = (_, item) =>
    typeof item === "bigint" ? String(item) : item?.constructor === Object ? Object.fromEntries(Object.entries(item).sort()) : item;
  return typeof value === "object" ? JSON.stringify(value, sorted) : String(value);
}
`;

const fields = { output: "", reference: "" };

interface Sketch extends Pick<ReadyMade, "id" | "title" | "description" | "needsReference" | "settings"> {
  body: string;
  key?: JsonObject;
}

function javascript({ body, key, ...about }: Sketch): ReadyMade {
  const helpers = body.includes("pick(") ? pick : "";
  return {
    ...about,
    define: (settings, name) => ({
      kind: "code",
      language: "javascript",
      code: `const settings = ${JSON.stringify({ key: name, ...settings }, null, 2)};\n${body}${helpers}`,
      keys: [{ key: name, type: "boolean", direction: "higher", ...key }],
    }),
  };
}

export const readyMadeCode: ReadyMade[] = [
  javascript({
    id: "exact_match",
    title: "Exact match",
    description: "The output equals the reference, apart from space around it",
    needsReference: true,
    settings: { ...fields, ignoreCase: false },
    body: `
function performEval(run, example) {
  const tidy = (value) => (settings.ignoreCase ? text(value).toLowerCase() : text(value)).trim();
  const score = tidy(pick(run.outputs, settings.output, "output")) === tidy(pick(example?.outputs, settings.reference, "reference"));
  return { key: settings.key, score };
}
`,
  }),
  javascript({
    id: "contains",
    title: "Contains",
    description: "The output holds every given phrase or, if none is given, the reference",
    needsReference: false,
    settings: { ...fields, phrases: [], ignoreCase: true },
    body: `
function performEval(run, example) {
  const tidy = (value) => (settings.ignoreCase ? text(value).toLowerCase() : text(value));
  const output = tidy(pick(run.outputs, settings.output, "output"));
  const wanted = settings.phrases.length > 0 ? settings.phrases : [pick(example?.outputs, settings.reference, "reference, and settings.phrases is empty")].flat();
  const absent = wanted.filter((phrase) => !output.includes(tidy(phrase)));
  return { key: settings.key, score: absent.length === 0, comment: absent.length > 0 ? "It lacks: " + absent.join(", ") : null };
}
`,
  }),
  javascript({
    id: "regex",
    title: "Regular expression",
    description: "A pattern is found in the output",
    needsReference: false,
    settings: { output: "", pattern: String.raw`\S`, flags: "u" },
    body: `
const pattern = new RegExp(settings.pattern, settings.flags);

function performEval(run) {
  return { key: settings.key, score: text(pick(run.outputs, settings.output, "output")).search(pattern) >= 0 };
}
`,
  }),
  javascript({
    id: "numeric_tolerance",
    title: "Numeric tolerance",
    description: "The last number in the output is close to the reference's",
    needsReference: true,
    settings: { ...fields, absolute: 0, relative: 0.01 },
    body: String.raw`
// A comma is read as a separator of thousands.
function lastNumber(value) {
  const found = text(value).match(/(?:(?<!\w)-)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))(?:\.\d+)?(?:e[+-]?\d+)?/gi);
  return found && Number(found.at(-1).replaceAll(",", ""));
}

function performEval(run, example) {
  const got = lastNumber(pick(run.outputs, settings.output, "output"));
  const wanted = lastNumber(pick(example?.outputs, settings.reference, "reference"));
  if (wanted === null) throw new Error("The reference holds no number");
  const score = got !== null && Math.abs(got - wanted) <= Math.max(settings.absolute, settings.relative * Math.abs(wanted));
  return { key: settings.key, score, comment: "Got " + (got ?? "no number") + ", wanted " + wanted };
}
`,
  }),
  {
    id: "json_schema",
    title: "JSON Schema",
    description: "The outputs, or one field of them, fit a schema. It needs `plumbline sandbox install`",
    needsReference: false,
    settings: { output: "", schema: { type: "object" } },
    define: (settings, name) => ({
      kind: "code",
      language: "python",
      code: `import json

import jsonschema

settings = json.loads(r"""${JSON.stringify({ key: name, ...settings }, null, 2)}""")
validator = jsonschema.validators.validator_for(settings["schema"])(settings["schema"])
validator.check_schema(settings["schema"])


def perform_eval(run):
    value = run["outputs"][settings["output"]] if settings["output"] else run["outputs"]
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except ValueError as error:
            return {"key": settings["key"], "score": False, "comment": f"It is not JSON: {error}"}
    error = jsonschema.exceptions.best_match(validator.iter_errors(value))
    return {"key": settings["key"], "score": error is None, "comment": error and f"{error.json_path}: {error.message}"}
`,
      keys: [{ key: name, type: "boolean", direction: "higher" }],
    }),
  },
  javascript({
    id: "edit_distance",
    title: "Edit distance",
    description: "The share of characters that must change to turn the output into the reference",
    needsReference: true,
    settings: fields,
    key: { type: "continuous", min: 0, max: 1, direction: "lower" },
    body: `
function performEval(run, example) {
  const got = [...text(pick(run.outputs, settings.output, "output"))];
  const wanted = [...text(pick(example?.outputs, settings.reference, "reference"))];
  const row = Uint32Array.from({ length: wanted.length + 1 }, (_, index) => index);
  for (const character of got) {
    let diagonal = row[0]++;
    for (let at = 1; at <= wanted.length; at++) {
      const above = row[at];
      row[at] = Math.min(above + 1, row[at - 1] + 1, diagonal + (character === wanted[at - 1] ? 0 : 1));
      diagonal = above;
    }
  }
  return { key: settings.key, score: row[wanted.length] / Math.max(got.length, wanted.length, 1) };
}
`,
  }),
  javascript({
    id: "tool_trajectory",
    title: "Tool-call trajectory",
    description:
      'The tools that ran are the given ones, or else the reference\'s. The mode is "exact", "in_order" or "any_order"; the last two allow extra calls',
    needsReference: false,
    settings: { tools: [], reference: "", mode: "in_order" },
    body: `
const toolsBelow = (run) => run.child_runs.flatMap((child) => (child.run_type === "tool" ? [child] : toolsBelow(child)));

function follows(called, wanted) {
  if (settings.mode === "exact") return text(called) === text(wanted);
  if (settings.mode !== "in_order" && settings.mode !== "any_order") throw new Error("Unknown mode: " + settings.mode);
  const left = [...called];
  return wanted.every((name) => {
    const at = left.indexOf(name);
    if (settings.mode === "in_order") left.splice(0, at + 1);
    else if (at >= 0) left.splice(at, 1);
    return at >= 0;
  });
}

function performEval(run, example) {
  const called = toolsBelow(run).sort((a, b) => a.start_time.localeCompare(b.start_time)).map(({ name }) => name);
  const listed = settings.tools.length > 0 ? settings.tools : [pick(example?.outputs, settings.reference, "reference, and settings.tools is empty")].flat();
  const wanted = listed.map((tool) => tool.name ?? tool);
  return { key: settings.key, score: follows(called, wanted), comment: "Called [" + called.join(", ") + "], wanted [" + wanted.join(", ") + "]" };
}
`,
  }),
  {
    id: "personal_data",
    title: "Personal data",
    description:
      "The output holds an email address, a phone, card or US social security number, or an IBAN. Names and street addresses are not found",
    needsReference: false,
    settings: { output: "" },
    define: ({ output }, name) => ({
      kind: "code",
      language: "python",
      code: personalData(name, String(output)),
      keys: [{ key: name, type: "boolean", direction: "lower" }],
    }),
  },
];
