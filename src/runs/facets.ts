/** What a filter builder offers to choose from. */
import { z } from "zod";
import type { Scope } from "../access/context.ts";
import { operation } from "../access/operation.ts";
import { distinct, groupBy } from "../lib/collections.ts";
import { findRuns } from "./query/find.ts";
import { selectionInput, toSelection } from "./selection-input.ts";
import type { Run } from "./tables.ts";

/** The newest runs say what is in use, at a cost that does not grow with the project. */
const sampleSize = 2000;
const listed = 100;

const counts = z.array(z.object({ value: z.string(), count: z.number() })).describe("Commonest first");

const facets = z.object({
  sampled: z.number().describe("The counts are among this many of the newest selected runs"),
  isComplete: z.boolean().describe("Those are all of the selected runs"),
  names: counts,
  runTypes: counts,
  models: counts,
  tags: counts,
  metadata: z.array(z.object({ key: z.string(), count: z.number(), values: counts })),
  scores: z.array(
    z.object({
      key: z.string(),
      count: z.number(),
      isNumeric: z.boolean(),
      values: counts.describe("Its labels"),
    }),
  ),
});

type Facets = z.output<typeof facets>;

function commonest<Item>(items: Item[], keyOf: (item: Item) => string): [string, Item[]][] {
  return [...groupBy(items, keyOf)]
    .sort(([a, some], [b, others]) => others.length - some.length || (a < b ? -1 : 1))
    .slice(0, listed);
}

const countValues = (values: (string | null)[]): z.output<typeof counts> =>
  commonest(
    values.filter((value) => value !== null),
    String,
  ).map(([value, { length }]) => ({ value, count: length }));

async function metadataFacets({ db, workspace }: Scope, runs: Run[]): Promise<Facets["metadata"]> {
  const labels = await db.read
    .selectFrom("labels")
    .select(["labelSet", "key", "value"])
    .where("labelSet", "in", distinct(runs.map(({ metadataSet }) => metadataSet)))
    .where("workspace", "=", workspace)
    .execute();
  const bySet = groupBy(labels, ({ labelSet }): number | null => labelSet);
  return commonest(
    runs.flatMap(({ metadataSet }) => bySet.get(metadataSet) ?? []),
    ({ key }) => key,
  ).map(([key, entries]) => ({
    key,
    count: entries.length,
    values: countValues(entries.map(({ value }) => value)),
  }));
}

async function scoreFacets({ db, workspace }: Scope, runs: Run[]): Promise<Facets["scores"]> {
  const feedback = await db.read
    .selectFrom("feedback")
    .select(["key", "score", "value"])
    .where(
      "runId",
      "in",
      runs.map(({ id }) => id),
    )
    .where("workspace", "=", workspace)
    .where("comparisonId", "is", null)
    .execute();
  return commonest(feedback, ({ key }) => key).map(([key, rows]) => ({
    key,
    count: rows.length,
    isNumeric: rows.some(({ score }) => score !== null),
    values: countValues(
      rows.map(({ value }) => (value?.startsWith('"') && value.length < 200 ? JSON.parse(value) : null)),
    ),
  }));
}

export const facetOperations = {
  facets: operation({
    summary: "The names, types, models, tags, metadata and score keys of the newest selected runs",
    permission: "read",
    input: selectionInput,
    output: facets,
    async handler(context, input) {
      const selection = await toSelection(context, input);
      const { runs, nextCursor } = await findRuns(context.db.read, context.workspace, selection, {
        limit: sampleSize,
      });
      const [metadata, scores] = await Promise.all([
        metadataFacets(context, runs),
        scoreFacets(context, runs),
      ]);
      return {
        sampled: runs.length,
        isComplete: nextCursor === null,
        names: countValues(runs.map(({ name }) => name)),
        runTypes: countValues(runs.map(({ runType }) => runType)),
        models: countValues(runs.map(({ model }) => model)),
        tags: countValues(runs.flatMap(({ tags }) => JSON.parse(tags ?? "[]"))),
        metadata,
        scores,
      };
    },
  }),
};
