import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const folder = fileURLToPath(new URL("../../../shared/", import.meta.url));

/** Guard tests that read reference data with `describe.runIf(hasReferenceData)`. */
export const hasReferenceData = existsSync(`${folder}data`);

export const referencePath = (name: string): string => folder + name;
export const readReference = (name: string): string => readFileSync(referencePath(name), "utf8");
export const readReferenceLines = (name: string) =>
  readReference(name)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export function checkReferenceData() {
  if (hasReferenceData) return;
  if (process.env.CI) throw new Error(`CI needs the reference data in ${folder}`);
  console.warn(`No reference data in ${folder}: the tests that read it are listed below as skipped.`);
}

export const expectedFor = (name: string) => JSON.parse(readReference("data/expected.json"))[name];

/** These files quote no cell. */
export function readRows(name: string) {
  const [header = "", ...lines] = readReference(`data/${name}`).trim().split(/\r?\n/);
  const columns = header.split(",");
  return lines.map((line) =>
    Object.fromEntries(line.split(",").map((cell, index) => [columns[index], cell])),
  );
}
