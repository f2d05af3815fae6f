import { readFileSync } from "node:fs";
import { messageOf } from "../lib/errors.ts";
import { parseJson } from "../lib/json.ts";

/** "-" is standard input. */
export function readText(file: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file === "-" ? 0 : file));
  } catch (error) {
    throw new Error(`Cannot read ${file} as UTF-8 text: ${messageOf(error)}`);
  }
}

export function readJsonFile(file: string): unknown {
  const text = readText(file);
  try {
    return parseJson(text);
  } catch (error) {
    throw new Error(`${file} is not valid JSON: ${messageOf(error)}`);
  }
}
