import Mustache from "mustache";
import { invalid, messageOf } from "../lib/errors.ts";
import { parsePath, type Step } from "../lib/path.ts";
import type { PromptTemplate } from "./template.ts";

/** Both formats become this. An empty path is the current item of a section. */
export type Piece = string | { path: Step[]; section?: { isInverted: boolean; body: Piece[] } };

// Users' templates must not pile up in the library's cache.
Mustache.templateCache = undefined;

export function parseText(text: string, format: PromptTemplate["format"]): Piece[] {
  if (format === "f-string") return parseFString(text);
  try {
    return fromSpans(Mustache.parse(text));
  } catch (error) {
    throw invalid(`The prompt is not a valid mustache template: ${messageOf(error)}`);
  }
}

function fromSpans(spans: Mustache.TemplateSpans): Piece[] {
  return spans.flatMap(([kind, value, , , body]): Piece | [] => {
    if (kind === "text") return value;
    if (!["name", "&", "#", "^"].includes(kind)) return [];
    const path = value === "." ? [] : parsePath(value);
    return Array.isArray(body)
      ? { path, section: { isInverted: kind === "^", body: fromSpans(body) } }
      : { path };
  });
}

function parseFString(text: string): Piece[] {
  return Array.from(text.matchAll(/\{\{|\}\}|\{([^{}]+)\}|[{}]|[^{}]+/g), ({ 0: found, 1: name, index }) => {
    if (name !== undefined) return { path: parsePath(name.trim()) };
    if (found === "{" || found === "}") {
      throw invalid(
        `The prompt is not a valid f-string: the "${found}" at character ${index + 1} has no partner. Double it to keep it as text.`,
      );
    }
    return found === "{{" || found === "}}" ? found.slice(1) : found;
  });
}

/** The variables that must be given. Names within a section may be fields of its items, so they are left out. */
export function variablesOf({ format, messages }: PromptTemplate): string[] {
  const names = messages.flatMap(({ role, text }) =>
    role === "placeholder"
      ? text
      : parseText(text, format).map((piece) => typeof piece !== "string" && piece.path[0]),
  );
  return [...new Set(names.filter((name) => typeof name === "string"))];
}
