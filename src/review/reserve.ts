import { type RawBuilder, sql } from "kysely";
import type { Context } from "../access/context.ts";
import { insertRows } from "../db/bulk.ts";
import { indexBy } from "../lib/collections.ts";
import { nowMicros, second } from "../lib/time.ts";
import { lockQueue } from "./queues.ts";
import type { Item, Queue, Review } from "./tables.ts";

/** Whether other people's reviews and reservations leave a place on a row of `review_items`. */
export const hasRoom = (queue: Queue, reviewerId: string): RawBuilder<boolean> => sql`(
  select count(*) from reviews as other
  where other.item_id = review_items.id and other.reviewer_id != ${reviewerId}
    and (other.submitted_at is not null or other.held_until > ${nowMicros()})) < ${queue.reviewersPerItem}`;

export function blankReview({ actor }: Context, { id, workspace, queueId }: Item): Review {
  return {
    itemId: id,
    reviewerId: actor.id,
    workspace,
    queueId,
    reviewerName: actor.name,
    takenAt: nowMicros(),
    heldUntil: 0,
    isSkipped: 0,
    submittedAt: null,
    answers: null,
    note: null,
    correctedOutput: null,
  };
}

/** Renews what the caller holds and tops it up, so that the item in view never changes by itself. */
export function reserve(context: Context, queueId: string, count: number, except: string[]): Promise<Item[]> {
  const { db, actor } = context;
  return db.write(async (tx) => {
    const queue = await lockQueue(tx, queueId);
    const open = tx
      .selectFrom("reviewItems")
      .selectAll("reviewItems")
      .where("reviewItems.queueId", "=", queueId)
      .where("completedAt", "is", null)
      .where(hasRoom(queue, actor.id));
    const held = await open
      .innerJoin("reviews", "reviews.itemId", "reviewItems.id")
      .where("reviews.queueId", "=", queueId)
      .where("reviewerId", "=", actor.id)
      .where("submittedAt", "is", null)
      .where("heldUntil", ">", 0)
      .orderBy("takenAt")
      .execute();
    const fresh = await open
      .where(sql<boolean>`not exists (
        select 1 from reviews where item_id = review_items.id and reviewer_id = ${actor.id}
          and (submitted_at is not null or is_skipped = 1))`)
      .orderBy("id")
      .limit(count + except.length)
      .execute();
    const items = [...indexBy([...held, ...fresh], ({ id }) => id).values()]
      .filter(({ id }) => !except.includes(id))
      .slice(0, count);
    const now = nowMicros();
    const rows = items.map((item, place) => ({
      ...blankReview(context, item),
      takenAt: now + place,
      heldUntil: now + queue.reservationSeconds * second,
    }));
    await insertRows(tx, "reviews", rows, { replaceBy: ["itemId", "reviewerId"] });
    return items;
  });
}

/** Gives one item back as skipped. Without one, gives back all, and forgets the skips. */
export function release({ db, actor }: Context, queueId: string, skipped?: string): Promise<void> {
  return db.write(async (tx) => {
    await lockQueue(tx, queueId);
    const own = tx
      .updateTable("reviews")
      .set({ heldUntil: 0, isSkipped: skipped ? 1 : 0 })
      .where("queueId", "=", queueId)
      .where("reviewerId", "=", actor.id)
      .where("submittedAt", "is", null);
    await (skipped ? own.where("itemId", "=", skipped) : own).execute();
  });
}
