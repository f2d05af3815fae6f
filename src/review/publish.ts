/** Labels become scores only when their item is complete, so no page can show one to a reviewer who has yet to answer. */
import { v5 as idFromName } from "uuid";
import type { Sql } from "../db/tables.ts";
import { noteScoreChanges } from "../feedback/changes.ts";
import { addFeedback, type NewFeedback } from "../feedback/feedback.ts";
import { readScoreKeys, type ScoreKeys } from "../feedback/keys.ts";
import { indexBy } from "../lib/collections.ts";
import { nowMicros } from "../lib/time.ts";
import type { Label } from "./rubric.ts";
import type { Item, Queue, Review } from "./tables.ts";

export const labelsOf = ({ answers }: Pick<Review, "answers">): Label[] => JSON.parse(answers ?? "[]");

function feedbackOf(item: Item, review: Review, keys: ScoreKeys | null): (NewFeedback & { id: string })[] {
  const given = labelsOf(review);
  const labels = given.length === 0 && review.note ? [{ key: "note", score: null, value: null }] : given;
  return labels.flatMap(({ key, score, value }) => {
    const category = keys?.current(key)?.categories?.find(({ label }) => label === value);
    const sides =
      item.otherRunId === null
        ? [{ runId: item.runId, score: score ?? category?.value }]
        : [
            { runId: item.runId, score: score === null ? null : 1 - score },
            { runId: item.otherRunId, score },
          ];
    return sides.map((side) => ({
      ...side,
      id: idFromName(`${item.id} ${review.reviewerId} ${side.runId} ${key}`, idFromName.URL),
      key,
      value: value === null ? null : JSON.stringify(value),
      comment: review.note,
      source: "human" as const,
      sourceId: review.reviewerId,
      sourceName: review.reviewerName,
      comparisonId: item.otherRunId && item.queueId,
      createdAt: review.submittedAt ?? undefined,
    }));
  });
}

/** Removes the scores that this review gave. */
export async function withdraw(tx: Sql, item: Item, review: Review): Promise<void> {
  const ids = feedbackOf(item, review, null).map(({ id }) => id);
  const removed = await tx
    .deleteFrom("feedback")
    .where("id", "in", ids)
    .where("workspace", "=", item.workspace)
    .returning(["runId", "key"])
    .execute();
  await noteScoreChanges(tx, item.workspace, removed);
}

export async function publish(tx: Sql, workspace: number, items: Item[], reviews: Review[]): Promise<void> {
  const [keys, itemOf] = [await readScoreKeys(tx, workspace), indexBy(items, ({ id }) => id)];
  await addFeedback(
    tx,
    workspace,
    reviews.flatMap((review) => feedbackOf(itemOf.get(review.itemId) as Item, review, keys)),
  );
}

/** Completes the open items, of `ids` or of the whole queue, that have this many reviews. */
export async function completeItems(tx: Sql, queue: Queue, needed: number, ids?: string[]): Promise<void> {
  const submitted = tx.selectFrom("reviews").where("submittedAt", "is not", null);
  const reviewed = (ids ? submitted.where("itemId", "in", ids) : submitted.where("queueId", "=", queue.id))
    .select("itemId")
    .groupBy("itemId")
    .having((eb) => eb.fn.countAll(), ">=", needed);
  const items = await tx
    .updateTable("reviewItems")
    .set({ completedAt: nowMicros() })
    .where("id", "in", reviewed)
    .where("queueId", "=", queue.id)
    .where("completedAt", "is", null)
    .returningAll()
    .execute();
  if (items.length === 0) return;
  const reviews = await submitted
    .selectAll()
    .where(
      "itemId",
      "in",
      items.map(({ id }) => id),
    )
    .execute();
  await publish(tx, queue.workspace, items, reviews);
}
