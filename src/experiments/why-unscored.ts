/** Why a run lacks a score, in words that say what to put right. */
import { asObject, type JsonObject, parseJson } from "../lib/json.ts";
import { clip } from "../lib/text.ts";
import type { RunSummary } from "../runs/views.ts";
import type { Unscored } from "./results.ts";

interface Evidence {
  run: RunSummary;
  unscored: Unscored[];
  /** JSON. */
  outputs: string | null | undefined;
  reference: string | null | undefined;
}

const verbs: Record<string, string> = {
  waiting: "is still to score it",
  sampledOut: "left it out of its sample",
  capped: "was capped",
  skipped: "skipped it",
  failed: "failed",
};

/** Python's error for an absent key, and JavaScript's for using one. */
const missingKey = /KeyError|undefined/;

const fieldsOf = (json: string | null | undefined): JsonObject => asObject(parseJson(json ?? "{}"));
const listed = (keys: string[]): string => clip(keys.map((key) => `"${key}"`).join(", "), 300) || "none";

export function whyUnscored({ run, unscored, outputs, reference }: Evidence): string[] {
  if (run.endTime === null) return ["The run has not ended."];
  const keys = Object.keys(fieldsOf(outputs));
  const problems = [
    ...unscored,
    ...run.scores
      .filter(({ failed }) => failed)
      .map(({ key, comment }) => ({ evaluatorName: key, status: "failed", reason: comment })),
  ].map(({ evaluatorName, status, reason }) => {
    const problem = `"${evaluatorName}" ${verbs[status]}${reason ? `: ${clip(reason, 500)}` : "."}`;
    return keys.length > 0 && missingKey.test(reason ?? "")
      ? `${problem} – A key may be missing. The outputs have ${listed(keys)}; the reference has ${listed(Object.keys(fieldsOf(reference)))}.`
      : problem;
  });
  if (run.errorPreview !== null) return [`The app threw: ${run.errorPreview}`, ...problems];
  // Python's SDK sends a target's None as { output: null }.
  if (Object.values(fieldsOf(outputs)).every((value) => value === null || value === ""))
    return ["The outputs are empty.", ...problems];
  return problems.length > 0 ? problems : ["No evaluator gave this score."];
}
