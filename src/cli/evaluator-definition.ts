/** An evaluator's definition, from a file, a stored prompt or a ready-made one. */
import { extname } from "node:path";
import type { Command } from "commander";
import type { Client, InputOf } from "../client/client.ts";
import { readJsonFile, readText } from "./files.ts";
import { parseNumber, parsePair } from "./options.ts";

export type Definition = InputOf<Client["evaluators"]["create"]>["definition"];

export interface DefinitionOptions {
  file?: string;
  prompt?: string;
  readyMade?: string;
  set?: Record<string, string>;
  map?: Record<string, string>;
  model?: string;
  fewShot?: number;
}

export const withDefinition = (command: Command): Command =>
  command
    .option("--file <path>", "code (.py or .js), or a whole definition (.json)")
    .option("--prompt <name[:version]>", "a judge: a pushed prompt that has an output schema")
    .option("--ready-made <id>", "start from one of `plumbline evaluators ready-made`")
    .option("--set <name=value>", "a setting of the ready-made evaluator", parsePair)
    .option("--map <variable=path>", "fill a judge's variable, as in answer=outputs.answer", parsePair)
    .option("--model <provider:model>", "a judge's model, as in openai:gpt-4o-mini")
    .option("--few-shot <count>", "how many corrections a judge sees", parseNumber);

function fromFile(file: string, before: Definition | undefined): Definition {
  const extension = extname(file).toLowerCase();
  if (extension === ".json") return readJsonFile(file) as Definition;
  const language = ({ ".py": "python", ".js": "javascript", ".mjs": "javascript" } as const)[extension];
  if (!language) throw new Error(`${file} must end in .py, .js or .json`);
  return {
    keys: before?.keys,
    ...(before?.kind === "code" && before),
    kind: "code",
    language,
    code: readText(file),
  };
}

async function fromReadyMade(
  client: Client,
  template: string,
  name: string | undefined,
  given: Record<string, string> = {},
): Promise<Definition> {
  const usual =
    (await client.evaluators.readyMade({})).templates.find(({ id }) => id === template)?.settings ?? {};
  const read = (setting: string, text: string): unknown => {
    if (typeof (usual[setting] ?? "") === "string") return text;
    if (Array.isArray(usual[setting]) && !text.startsWith("["))
      return text.split(",").map((item) => item.trim());
    try {
      return JSON.parse(text);
    } catch {
      throw new Error(`--set ${setting} takes JSON, such as ${JSON.stringify(usual[setting])}`);
    }
  };
  const settings = Object.fromEntries(
    Object.entries(given).map(([setting, text]) => [setting, read(setting, text)]),
  );
  return (await client.evaluators.defineReadyMade({ template, settings, name })).definition;
}

/** What the options leave out stays as in `before`. */
export async function definitionFrom(
  client: Client,
  options: DefinitionOptions,
  name?: string,
  before?: Definition,
): Promise<Definition> {
  const { file, prompt, readyMade, map, model, fewShot } = options;
  if ([file, prompt, readyMade].filter(Boolean).length > 1)
    throw new Error("Give only one of --file, --prompt and --ready-made");
  if (options.set && !readyMade) throw new Error("--set goes with --ready-made");
  const [promptName = "", version] = prompt?.split(":") ?? [];
  const stored: Definition = {
    ...(before?.kind === "judge" && before),
    kind: "judge",
    prompt: { name: promptName, version },
  };
  const base = file
    ? fromFile(file, before)
    : readyMade
      ? await fromReadyMade(client, readyMade, name, options.set)
      : prompt
        ? stored
        : before;
  if (!base) throw new Error("Say what the evaluator is, with --file, --prompt or --ready-made");
  if (base.kind === "judge")
    return {
      ...base,
      mapping: { ...base.mapping, ...map },
      model: model ?? base.model,
      fewShot: fewShot ?? base.fewShot,
    };
  if (map || model || fewShot !== undefined) throw new Error("--map, --model and --few-shot are for judges");
  return base;
}
