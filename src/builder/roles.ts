/** Which of a project's fields hold the question, the answer and the context. */
import { parsePath } from "../lib/path.ts";
import type { Field } from "./fields.ts";
import type { Inspection } from "./inspect.ts";

/** An evaluator on a rarer field would fail or skip most traces. */
const leastShare = 0.5;

const bookkeeping =
  /(^|_)(id|ids|role|type|name|model|status|reason|provider|version|url|time|at)$|Id$|Reason$/;

const lastKey = ({ path }: Field): string => String(parsePath(path).findLast((step) => step !== "-1"));

function best(fields: Field[], telling: RegExp): Field | undefined {
  const worth = (field: Field): number =>
    (telling.test(lastKey(field)) ? 2 : 0) +
    field.share +
    field.sample.length / 200 -
    parsePath(field.path).length / 10;
  return fields
    .filter(
      (field) =>
        field.share >= leastShare &&
        field.type.includes("string") &&
        field.sample !== "" &&
        !bookkeeping.test(lastKey(field)),
    )
    .sort((a, b) => worth(b) - worth(a))[0];
}

export interface Roles {
  question?: Field;
  answer?: Field;
  /** With its side, as in outputs.documents. */
  context?: string;
  /** The outputs' own fields that nearly every trace has, always of one type. */
  shape: { key: string; type: string; path: string }[];
}

export function findRoles({ inputs, outputs, traces, errors }: Inspection): Roles {
  const sides = Object.entries({ inputs, outputs }).flatMap(([side, fields]) =>
    fields.map((field) => ({ side, field })),
  );
  const context = sides.find(
    ({ field }) =>
      field.share >= leastShare && /^(contexts?|documents|docs|sources|passages|chunks)$/i.test(field.path),
  );
  const stable = outputs.filter(
    ({ path, type, share }) =>
      parsePath(path).length === 1 &&
      /^(?!null)\w+$/.test(type) &&
      share >= (0.9 * (traces - errors)) / traces,
  );
  return {
    question: best(inputs, /question|query|input|prompt|content|text|message/i),
    answer: best(
      outputs.filter(
        ({ path }) => !context || context.side === "inputs" || !path.startsWith(context.field.path),
      ),
      /answer|reply|response|output|content|text|result|completion/i,
    ),
    context: context && `${context.side}.${context.field.path}`,
    shape: stable.map((field) => ({ key: lastKey(field), type: field.type, path: field.path })),
  };
}

export const pathIn = (side: "inputs" | "outputs", { path }: Pick<Field, "path">): string =>
  `${side}${path.startsWith("[") ? "" : "."}${path}`;
