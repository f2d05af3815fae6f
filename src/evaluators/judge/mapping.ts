/** Fills a prompt's variables from a subject. Previews and workers share this. */
import { invalid } from "../../lib/errors.ts";
import { asObject, type JsonObject, parseJson } from "../../lib/json.ts";
import { MissingPath, parsePath, readPath, type Step } from "../../lib/path.ts";
import { variablesOf } from "../../prompts/parse-template.ts";
import type { PromptTemplate } from "../../prompts/template.ts";
import { viewConversation } from "../conversation.ts";
import { threadViews } from "../definition.ts";
import type { Attachment, Subject } from "../subject.ts";

export const fewShotVariable = "few_shot_examples";

const parsed = (text: string | null | undefined): unknown => parseJson(text ?? "null");

/** The prompt turns data URLs into files. */
const asDataUrls = (attachments: Attachment[] = []): JsonObject =>
  Object.fromEntries(
    attachments.map(({ name, contentType, content }) => [
      name,
      `data:${contentType.split(";")[0]};base64,${Buffer.from(content).toString("base64")}`,
    ]),
  );

const roots: Record<string, (subject: Subject) => unknown> = {
  inputs: ({ payloads }) => parsed(payloads.inputs),
  outputs: ({ payloads }) => parsed(payloads.outputs),
  reference: ({ example }) => parsed(example?.outputs),
  metadata: ({ payloads }) => asObject(parsed(payloads.extra)).metadata,
  error: ({ payloads }) => parsed(payloads.error) ?? "",
  attachments: ({ exampleAttachments, attachments }) => ({
    ...asDataUrls(exampleAttachments),
    ...asDataUrls(attachments),
  }),
  ...Object.fromEntries(
    threadViews.map((view) => [
      view,
      (subject: Subject) => viewConversation(view, subject.turns ?? [subject]),
    ]),
  ),
};

const otherSpellings: Record<string, string> = {
  input: "inputs",
  output: "outputs",
  referenceOutput: "reference",
  referenceOutputs: "reference",
  reference_output: "reference",
  reference_outputs: "reference",
};

export interface Binding {
  variable: string;
  path: string;
  root: string;
  steps: Step[];
}

export function bindPath(variable: string, path: string): Binding | null {
  const [first, ...steps] = parsePath(path.replace(/^run\./, "").replace(/^example\.outputs\b/, "reference"));
  const root = Object.hasOwn(otherSpellings, first ?? "") ? otherSpellings[first as string] : first;
  return typeof root === "string" && Object.hasOwn(roots, root) ? { variable, path, root, steps } : null;
}

/** A variable that is named like a root, such as `outputs`, needs no mapping. Throws a 422 for any other without one. */
export function bindVariables(template: PromptTemplate, mapping: Record<string, string>): Binding[] {
  const given = new Map(Object.entries(mapping));
  const wanted = variablesOf(template);
  // A variable that stands only within a section is known by its mapping alone.
  const mentioned = [...given.keys()].filter((name) =>
    template.messages.some(({ text }) => text.includes(name)),
  );
  return [...new Set([...wanted, ...mentioned])].flatMap((variable) => {
    if (variable === fewShotVariable) return [];
    const path = given.get(variable);
    if (path === undefined && Object.hasOwn(template.defaults ?? {}, variable)) return [];
    const binding = bindPath(variable, path ?? variable);
    if (binding) return binding;
    const known = Object.keys(roots).join(", ");
    if (path !== undefined)
      throw invalid(
        `The variable "${variable}" is mapped to "${path}". A path starts with one of: ${known}.`,
      );
    throw invalid(
      `The prompt's variable "${variable}" is not mapped. Map it to a path such as inputs.question or outputs.answer.`,
    );
  });
}

/** Throws a `MissingPath` that names the variable. */
export function mapVariables(bindings: Binding[], subject: Subject): JsonObject {
  const values = new Map<string, unknown>();
  const entries = bindings.map(({ variable, path, root, steps }) => {
    if (!values.has(root)) values.set(root, roots[root]?.(subject));
    try {
      if (values.get(root) == null) throw new MissingPath(absence(root, subject));
      return [variable, readPath(values.get(root), steps, root)];
    } catch (error) {
      if (error instanceof MissingPath)
        error.message = `"${variable}" is mapped to ${path}, but ${error.message}${cause(root, subject)}`;
      throw error;
    }
  });
  return Object.fromEntries(entries);
}

function absence(root: string, { example }: Subject): string {
  if (root === "reference") return example ? "the example has no outputs" : "the run has no example";
  return `the run has no ${root}`;
}

/** The Python SDK gives a failed run the outputs `{"output": null}`, which alone would blame the mapping. */
const cause = (root: string, { run }: Subject): string =>
  root === "outputs" && run.error !== null ? `, as it failed: ${run.error}` : "";
