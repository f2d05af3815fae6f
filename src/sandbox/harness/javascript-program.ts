import { inspect } from "node:util";
import { Script } from "node:vm";
import { type Position, parse } from "acorn";
import type { Reply } from "../protocol.ts";

type EntryPoint = (...args: unknown[]) => unknown;
export type FindFunction = (name: string) => EntryPoint | undefined;

const fileName = "evaluator.js";
const frame = /^\s+at .*evaluator\.js:(\d+):\d+/;
const exportKeyword = /^[ \t]*export[ \t]+(?:default[ \t]+)?(?=async|function|const|let|var|class)/gm;

/** Runs the code's top level. If that throws, so does every search for a function, and so every row. */
export function load(code: string): FindFunction {
  try {
    compile(code).runInThisContext({ displayErrors: false });
  } catch (error) {
    return () => {
      throw error;
    };
  }
  const found = new Map<string, EntryPoint | undefined>();
  return (name) => {
    // `const` and `let` are visible to other scripts, though not on `globalThis`.
    if (!found.has(name)) {
      found.set(name, new Script(`typeof ${name} === "function" ? ${name} : undefined`).runInThisContext());
    }
    return found.get(name);
  };
}

function compile(code: string): Script {
  try {
    return new Script(code, { filename: fileName });
  } catch (error) {
    const unexported = code.replace(exportKeyword, "");
    if (unexported !== code) return compile(unexported);
    throw withPosition(error as Error, code);
  }
}

/** Deno's syntax errors do not say where they are, so a second parser looks. */
function withPosition(error: Error, code: string): Error {
  try {
    parse(code, { ecmaVersion: "latest" });
  } catch (located) {
    const { line, column } = (located as { loc: Position }).loc;
    error.stack = `    at ${fileName}:${line}:${column + 1}`;
  }
  return error;
}

/** The reply for whatever was thrown, with the harness's own frames left out. */
export function describe(error: unknown): Reply {
  if (!(error instanceof Error))
    return { error: `The evaluator threw ${inspect(error).slice(0, 500)}`, traceback: "" };
  const frames = String(error.stack)
    .split("\n")
    .filter((line) => frame.test(line));
  const summary = `${error.name}: ${error.message}`;
  const line = frame.exec(frames[0] ?? "")?.[1];
  return {
    error: summary.slice(0, 500) + (line ? ` (line ${line})` : ""),
    traceback: [summary.slice(0, 2000), ...frames].join("\n").slice(0, 16_000),
  };
}
