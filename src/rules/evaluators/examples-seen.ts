import { z } from "zod";
import { operation } from "../../access/operation.ts";
import { getFeedback } from "../../feedback/feedback.ts";
import { indexBy } from "../../lib/collections.ts";
import { asList, asObject, parseJson } from "../../lib/json.ts";
import { id } from "../../lib/schemas.ts";

export const examplesSeen = operation({
  summary: "The corrected scores that a judge was shown as examples when it gave a score",
  permission: "read",
  input: z.object({ score: id }),
  output: z.object({
    examples: z.array(
      z.object({
        id: z.string(),
        runId: z.string().nullable().describe("Null if the score has been deleted"),
        key: z.string().nullable(),
        correction: z.unknown().describe("As the judge saw it"),
      }),
    ),
  }),
  async handler(context, { score }) {
    const { details } = await getFeedback(context, score);
    const { metadata } = asObject(parseJson(details ?? "{}"));
    const ids = asList(asObject(metadata).few_shot_feedback_ids)
      .filter((seen) => id.safeParse(seen).success)
      .map(String);
    const corrections = asList(asObject(metadata).few_shot_corrections);
    const rows = await context.db.read
      .selectFrom("feedback")
      .select(["id", "runId", "key"])
      .where("id", "in", ids)
      .where("workspace", "=", context.workspace)
      .execute();
    const found = indexBy(rows, (row) => row.id);
    return {
      examples: ids.map((seen, index) => {
        const { runId = null, key = null } = found.get(seen) ?? {};
        return { id: seen, runId, key, correction: corrections[index] };
      }),
    };
  },
});
