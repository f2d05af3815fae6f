/** A folder holds `workspace.json`, and for each evaluator a JSON file with its code beside it. */
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { z } from "zod";
import { messageOf } from "../../lib/errors.ts";
import { stringifyJson } from "../../lib/json.ts";
import { validate } from "../../lib/schemas.ts";
import { readJsonFile, readText } from "../files.ts";
import { type EvaluatorState, evaluatorFile, type State, workspaceFile } from "./state.ts";

function readAs<Schema extends z.ZodType>(schema: Schema, file: string): z.output<Schema> {
  const content = readJsonFile(file);
  try {
    return validate(schema, content);
  } catch (error) {
    throw new Error(`${file}: ${messageOf(error)}`);
  }
}

function evaluatorsIn(directory: string): Map<string, EvaluatorState> {
  const folder = join(directory, "evaluators");
  const names = existsSync(folder)
    ? readdirSync(folder)
        .filter((name) => name.endsWith(".json"))
        .sort()
    : [];
  return new Map(names.map((name) => [basename(name, ".json"), readAs(evaluatorFile, join(folder, name))]));
}

/** `workspace` is absent if its file is. */
export function readFolder(directory: string): Pick<State, "evaluators"> & Partial<State> {
  if (!existsSync(directory))
    throw new Error(
      `There is no folder ${directory}. Run \`plumbline pull\` first, or name another with --dir.`,
    );
  const evaluators = Array.from(evaluatorsIn(directory).values(), (evaluator) => {
    const { codeFile, ...definition } = evaluator.definition;
    // A checkout on Windows may have changed the line ends, which changes nothing else.
    const code =
      typeof codeFile === "string"
        ? { code: readText(join(directory, "evaluators", codeFile)).replaceAll("\r\n", "\n") }
        : {};
    return { ...evaluator, definition: { ...definition, ...code } };
  });
  const file = join(directory, "workspace.json");
  return { evaluators, workspace: existsSync(file) ? readAs(workspaceFile, file) : undefined };
}

/** An evaluator keeps the file that it has. Returns the files written. */
export function writeFolder(directory: string, { evaluators, workspace }: State): string[] {
  const existing = evaluatorsIn(directory);
  const used = new Set(Array.from(existing.keys(), (stem) => stem.toLowerCase()));
  const files = new Map([["workspace.json", `${stringifyJson(workspace, 2)}\n`]]);
  for (const evaluator of evaluators) {
    const isSame = ({ id, name }: EvaluatorState): boolean =>
      evaluators.some((one) => one.id === id) ? id === evaluator.id : name === evaluator.name;
    let stem = [...existing].find(([, file]) => isSame(file))?.[0];
    const plain =
      evaluator.name
        .replace(/[^\p{L}\p{N}_-]+/gu, "-")
        .slice(0, 60)
        .replace(/^-+|-+$/g, "") || "evaluator";
    for (let number = 1; stem === undefined; number++) {
      const candidate = number === 1 ? plain : `${plain}-${number}`;
      if (!used.has(candidate.toLowerCase())) stem = candidate;
    }
    used.add(stem.toLowerCase());
    existing.delete(stem);
    const { code, ...definition } = evaluator.definition;
    const codeFile =
      typeof code === "string" ? `${stem}.${definition.language === "python" ? "py" : "js"}` : undefined;
    if (codeFile) files.set(`evaluators/${codeFile}`, code as string);
    files.set(
      `evaluators/${stem}.json`,
      `${stringifyJson({ ...evaluator, definition: { ...definition, codeFile } }, 2)}\n`,
    );
  }
  mkdirSync(join(directory, "evaluators"), { recursive: true });
  for (const [name, text] of files) writeFileSync(join(directory, name), text);
  return [...files.keys()];
}
