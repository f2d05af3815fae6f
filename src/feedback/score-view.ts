import { z } from "zod";
import { rawJson } from "../lib/json.ts";
import { micros } from "../lib/schemas.ts";
import { type FeedbackRow, scoreSources } from "./tables.ts";

export const scoreView = z.object({
  id: z.string(),
  key: z.string(),
  score: z.number().nullable(),
  value: z.unknown(),
  comment: z.string().nullable(),
  correction: z.unknown(),
  source: z.enum(scoreSources),
  sourceId: z.string().nullable(),
  sourceName: z.string().nullable(),
  failed: z.boolean().describe("The evaluator failed, and the comment says why"),
  evaluatorVersionId: z.string().nullable(),
  evaluatorRunId: z.string().nullable().describe("The evaluator's own trace"),
  createdAt: micros,
});

export type ScoreView = z.output<typeof scoreView>;

export function toScoreView(row: FeedbackRow): ScoreView {
  return {
    id: row.id,
    key: row.key,
    score: row.score,
    value: rawJson(row.value),
    comment: row.comment,
    correction: rawJson(row.correction),
    source: row.source,
    sourceId: row.sourceId,
    sourceName: row.sourceName,
    failed: row.isError === 1,
    evaluatorVersionId: row.evaluatorVersionId,
    evaluatorRunId: row.evaluatorRunId,
    createdAt: row.createdAt,
  };
}
