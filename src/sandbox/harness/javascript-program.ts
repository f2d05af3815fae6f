import { inspect } from "node:util";
import { Script } from "node:vm";
import type { Reply } from "../protocol.ts";

type EntryPoint = (...args: unknown[]) => unknown;
export type FindFunction = (name: string) => EntryPoint | undefined;

const fileName = "evaluator.js";
const moduleUrl = /blob:null\/[\w-]+/g;
const position = /evaluator\.js:(\d+):\d+/;
/** Placed in the evaluator's own scope, it sees `const` and `let` as well as functions. */
const lookUp = `(name) => eval("typeof " + name + " === 'function' ? " + name + " : undefined")`;

/** As a plain script, which forgives more than strict mode does, or else as a module. */
export async function load(code: string): Promise<FindFunction> {
  const script = compile(code);
  const find = script ? runScript(script) : await runModule(code);
  const found = new Map<string, EntryPoint | undefined>();
  return (name) => {
    if (!found.has(name)) found.set(name, find(name));
    return found.get(name);
  };
}

function compile(code: string): Script | null {
  try {
    return new Script(code, { filename: fileName });
  } catch {
    // This error has no line number. If the code is no module either, that attempt gives one.
    return null;
  }
}

function runScript(script: Script): FindFunction {
  script.runInThisContext({ displayErrors: false });
  return new Script(lookUp).runInThisContext();
}

async function runModule(code: string): Promise<FindFunction> {
  const source = new Blob([`export const __lookUp = ${lookUp};`, code], { type: "text/javascript" });
  return (await import(URL.createObjectURL(source))).__lookUp;
}

/** The reply for whatever was thrown, with the harness's own frames left out. */
export function describe(error: unknown): Reply {
  if (!(error instanceof Error))
    return { error: `The evaluator threw ${inspect(error).slice(0, 500)}`, traceback: "" };
  const stack = String(error.stack).replace(moduleUrl, fileName).split("\n");
  const frames = stack.filter((line) => /^\s+at /.test(line) && position.test(line));
  const summary = `${error.name}: ${error.message}`.replace(moduleUrl, fileName);
  const line = position.exec(frames[0] ?? summary)?.[1];
  return {
    error: summary.slice(0, 500) + (line ? ` (line ${line})` : ""),
    traceback: [summary.slice(0, 2000), ...frames].join("\n").slice(0, 16_000),
  };
}
