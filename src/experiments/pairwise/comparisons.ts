import type { Scope } from "../../access/context.ts";
import type { Dataset } from "../../datasets/tables.ts";
import { distinct } from "../../lib/collections.ts";
import { invalid, notFound } from "../../lib/errors.ts";
import { newId } from "../../lib/ids.ts";
import { nowMicros } from "../../lib/time.ts";
import type { Comparison, PairJudge } from "./tables.ts";

export async function newComparison(
  { db, workspace }: Scope,
  dataset: Dataset,
  experiments: { id: string; name: string }[],
  fields: Partial<Comparison>,
): Promise<Comparison> {
  const ids = experiments.map(({ id }) => id);
  if (distinct(ids).length < ids.length) throw invalid("An experiment cannot be compared with itself");
  return {
    serial: await db.reserveSerials(),
    workspace,
    id: fields.id ?? newId(),
    dataset: dataset.serial,
    name: fields.name ?? experiments.map(({ name }) => name).join(" vs. "),
    description: fields.description ?? null,
    experimentIds: JSON.stringify(ids),
    judge: fields.judge ?? null,
    extra: fields.extra ?? null,
    createdAt: fields.createdAt ?? nowMicros(),
  };
}

export function getComparison({ db, workspace }: Scope, id: string): Promise<Comparison> {
  return db.read
    .selectFrom("comparisons")
    .selectAll()
    .where("id", "=", id)
    .where("workspace", "=", workspace)
    .executeTakeFirstOrThrow(() => notFound(`Pairwise comparison ${id}`));
}

/** Newest first. */
export function listComparisons({ db }: Scope, dataset: Dataset): Promise<Comparison[]> {
  return db.read
    .selectFrom("comparisons")
    .selectAll()
    .where("dataset", "=", dataset.serial)
    .orderBy("createdAt", "desc")
    .execute();
}

export const experimentIdsOf = ({ experimentIds }: Comparison): string[] => JSON.parse(experimentIds);
export const judgeOf = ({ judge }: Comparison): PairJudge | null => JSON.parse(judge ?? "null");

/** Each two once, the earlier as the baseline. */
export const matchupsOf = <Item>(items: Item[]): [Item, Item][] =>
  items.flatMap((baseline, index) =>
    items.slice(index + 1).map((candidate): [Item, Item] => [baseline, candidate]),
  );
