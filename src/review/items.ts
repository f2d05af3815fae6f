import { type SelectQueryBuilder, sql } from "kysely";
import type { Context } from "../access/context.ts";
import type { Tables } from "../db/tables.ts";
import { notFound } from "../lib/errors.ts";
import type { Item, Queue } from "./tables.ts";

export const itemStatuses = ["mine", "others", "complete"] as const;
export type ItemStatus = (typeof itemStatuses)[number];

export const getItem = ({ db, workspace }: Context, id: string): Promise<Item> =>
  db.read
    .selectFrom("reviewItems")
    .selectAll()
    .where("id", "=", id)
    .where("workspace", "=", workspace)
    .executeTakeFirstOrThrow(() => notFound(`Review item ${id}`));

/** `mine` are open and lack the caller's review, and `others` have it. "open" is both. */
export function itemsIn(
  { db, actor }: Context,
  queue: Queue,
  status?: ItemStatus | "open",
): SelectQueryBuilder<Tables, "reviewItems", object> {
  const all = db.read.selectFrom("reviewItems").where("reviewItems.queueId", "=", queue.id);
  if (!status) return all;
  if (status === "complete") return all.where("completedAt", "is not", null);
  const open = all.where("completedAt", "is", null);
  const isAnswered = sql<boolean>`exists (
    select 1 from reviews where item_id = review_items.id and reviewer_id = ${actor.id} and submitted_at is not null)`;
  return status === "open"
    ? open
    : open.where(status === "others" ? isAnswered : sql<boolean>`not ${isAnswered}`);
}

export async function countItems(
  context: Context,
  queue: Queue,
  status?: ItemStatus | "open",
): Promise<number> {
  const counted = itemsIn(context, queue, status).select((eb) => eb.fn.countAll<number>().as("count"));
  return (await counted.executeTakeFirstOrThrow()).count;
}
