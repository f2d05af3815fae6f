import type { Reading } from "../../client/dataset-files.ts";

export const roles = [
  { value: "inputs", label: "Input" },
  { value: "outputs", label: "Reference output" },
  { value: "metadata", label: "Metadata" },
  { value: "split", label: "Split" },
  { value: "ignore", label: "Leave out" },
] as const;

export type Role = (typeof roles)[number]["value"];

const usualNames: [RegExp, Role][] = [
  [/^(input|question|query|prompt)(s?$|_)/i, "inputs"],
  [/^(output|answer|expected|reference|label|target|ground.truth)(s?$|[ _])/i, "outputs"],
  [/^splits?$/i, "split"],
];

/** A first guess, for the user to correct. */
export function guessRoles(columns: string[]): Map<string, Role> {
  const guesses = columns.map((name) => usualNames.find(([pattern]) => pattern.test(name))?.[1]);
  if (!guesses.includes("inputs")) guesses[guesses.indexOf(undefined)] = "inputs";
  return new Map(columns.map((name, index) => [name, guesses[index] ?? "metadata"]));
}

export function toMapping(chosen: Map<string, Role>): Reading {
  const named = (role: Role): string[] => [...chosen.keys()].filter((name) => chosen.get(name) === role);
  const [split, another] = named("split");
  if (another) throw new Error("Only one column can hold the split.");
  return { inputs: named("inputs"), outputs: named("outputs"), ignore: named("ignore"), split };
}
