/** People's corrections of a judge's scores, as examples for its next calls. */
import { sql } from "kysely";
import type { Scope } from "../../access/context.ts";
import { distinct, indexBy } from "../../lib/collections.ts";
import { asObject, type JsonObject, parseJson, stringifyJson } from "../../lib/json.ts";
import { MissingPath } from "../../lib/path.ts";
import { clip } from "../../lib/text.ts";
import { loadRuns } from "../../runs/query/find.ts";
import { loadSubjects } from "../load-subjects.ts";
import { type Binding, mapVariables } from "./mapping.ts";
import type { Field } from "./verdict.ts";

export interface FewShotExample {
  feedbackId: string;
  runId: string;
  /** The prompt's variables, the right score and `few_shot_explanation`. */
  fields: JsonObject;
}

/** An example rides along on every call, so one long run must not multiply the bill. */
const longestValue = 4000;

function shortened(value: unknown): unknown {
  const text = typeof value === "string" ? value : stringifyJson(value);
  return text.length > longestValue
    ? clip(text.replace(/data:[\w.+/-]+;base64,[\w+/=]+/g, "[file]"), longestValue)
    : value;
}

/** The newest corrections, oldest first. */
export async function loadFewShot(
  scope: Scope,
  evaluatorId: string,
  count: number,
  bindings: Binding[],
  scoreFields: Field[],
): Promise<FewShotExample[]> {
  if (count === 0 || evaluatorId === "") return [];
  const { db, workspace } = scope;
  const corrected = await db.read
    .selectFrom("feedback")
    .select(["id", "runId", "key", "correction"])
    .where(sql<boolean>`correction is not null`)
    .where("sourceId", "=", evaluatorId)
    .where("workspace", "=", workspace)
    .where(
      "key",
      "in",
      scoreFields.map(({ contract }) => contract.key),
    )
    .orderBy("modifiedAt", "desc")
    .limit(count)
    .execute();
  if (corrected.length === 0) return [];
  const runs = await loadRuns(db.read, workspace, { ids: distinct(corrected.map(({ runId }) => runId)) });
  const subjects = indexBy(await loadSubjects(scope, runs, {}), ({ run }): string | null => run.id);
  const withoutFiles = bindings.filter(({ root }) => root !== "attachments");

  return corrected.reverse().flatMap(({ id, runId, key, correction }) => {
    const subject = subjects.get(runId);
    const { score, value, few_shot_explanation = "" } = asObject(parseJson(correction as string));
    const { property, contract } = scoreFields.find((field) => field.contract.key === key) as Field;
    const right = value ?? score;
    if (!subject || right == null) return [];
    try {
      const variables = Object.entries(mapVariables(withoutFiles, subject)).map(([name, mapped]) => [
        name,
        shortened(mapped),
      ]);
      const verdict = contract.type === "boolean" ? Boolean(right) : right;
      return {
        feedbackId: id,
        runId: subject.run.id,
        fields: { ...Object.fromEntries(variables), few_shot_explanation, [property]: verdict },
      };
    } catch (error) {
      // The mapping has changed since, and no longer fits this run.
      if (error instanceof MissingPath) return [];
      throw error;
    }
  });
}
