import { z } from "zod";
import type { Context } from "../access/context.ts";
import { distinct, groupBy, indexBy } from "../lib/collections.ts";
import { rawJson } from "../lib/json.ts";
import { micros } from "../lib/schemas.ts";
import { loadRuns } from "../runs/query/find.ts";
import { countItems } from "./items.ts";
import { labelsOf } from "./publish.ts";
import { rubricOf } from "./queues.ts";
import { label, rubric } from "./rubric.ts";
import { type Item, itemKinds, type Queue } from "./tables.ts";

export const queueView = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string().nullable(),
  instructions: z.string().nullable(),
  rubric,
  reviewersPerItem: z.number(),
  reservationSeconds: z.number(),
  datasetId: z.string().nullable(),
  createdAt: micros,
  progress: z.object({
    total: z.number(),
    complete: z.number(),
    mine: z.number().describe("Open items that the caller has not answered"),
    reviewers: z.array(z.object({ id: z.string(), name: z.string(), reviews: z.number() })),
  }),
});

export async function viewQueue(context: Context, queue: Queue): Promise<z.output<typeof queueView>> {
  const [total, complete, mine, reviewers] = await Promise.all([
    countItems(context, queue),
    countItems(context, queue, "complete"),
    countItems(context, queue, "mine"),
    context.db.read
      .selectFrom("reviews")
      .select((eb) => ["reviewerId as id", "reviewerName as name", eb.fn.countAll<number>().as("reviews")])
      .where("queueId", "=", queue.id)
      .where("submittedAt", "is not", null)
      .groupBy(["reviewerId", "reviewerName"])
      .orderBy("reviewerName")
      .execute(),
  ]);
  const { workspace: _, modifiedAt: __, ...settings } = queue;
  return { ...settings, rubric: rubricOf(queue), progress: { total, complete, mine, reviewers } };
}

export const itemView = z.object({
  id: z.string(),
  kind: z.enum(itemKinds),
  inputPreview: z.string().nullable(),
  addedAt: micros,
  isComplete: z.boolean(),
  answered: z.number(),
  runIds: z.array(z.string()).describe("Empty until the caller has answered, or it is complete"),
  reviews: z
    .array(
      z.object({
        reviewer: z.string(),
        labels: z.array(label),
        note: z.string().nullable(),
        correctedOutput: z.unknown(),
      }),
    )
    .describe("Only the caller's until it is complete. A pair's score is 1 if the candidate won"),
});

export async function viewItems(
  { db, workspace, actor }: Context,
  items: Item[],
): Promise<z.output<typeof itemView>[]> {
  const [runs, reviews] = await Promise.all([
    loadRuns(db.read, workspace, { ids: items.map(({ runId }) => runId) }),
    db.read
      .selectFrom("reviews")
      .selectAll()
      .where(
        "itemId",
        "in",
        items.map(({ id }) => id),
      )
      .where("submittedAt", "is not", null)
      .orderBy("submittedAt")
      .execute(),
  ]);
  const [runOf, reviewsOf] = [indexBy(runs, ({ id }) => id), groupBy(reviews, ({ itemId }) => itemId)];
  return items.map(({ id, kind, runId, otherRunId, addedAt, completedAt }) => {
    const [all, isComplete] = [reviewsOf.get(id) ?? [], completedAt !== null];
    const visible = all.filter(({ reviewerId }) => isComplete || reviewerId === actor.id);
    return {
      id,
      kind,
      inputPreview: runOf.get(runId)?.inputPreview ?? null,
      addedAt,
      isComplete,
      answered: all.length,
      runIds: visible.length > 0 ? distinct([runId, otherRunId]) : [],
      reviews: visible.map((review) => ({
        reviewer: review.reviewerName,
        labels: labelsOf(review),
        note: review.note,
        correctedOutput: rawJson(review.correctedOutput),
      })),
    };
  });
}
