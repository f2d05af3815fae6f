/** A dataset of past traffic, to try a new version on. */
import { z } from "zod";
import { operation } from "../access/operation.ts";
import { invalid, tooLarge } from "../lib/errors.ts";
import { formatMegabytes, limits } from "../lib/limits.ts";
import { name } from "../lib/schemas.ts";
import { findRuns } from "../runs/query/find.ts";
import { selectionInput, toSelection } from "../runs/selection-input.ts";
import { payloadLength } from "../runs/storage/payloads.ts";
import { openDestination } from "./destination.ts";
import { copyFromRuns } from "./from-runs.ts";
import { whereExamples } from "./read-examples.ts";
import { splitNames } from "./splits.ts";

export const fromTraces = operation({
  summary: "Make a dataset of the newest runs that a filter selects, or add them to one",
  permission: "write",
  input: selectionInput.extend({
    name,
    append: z.boolean().default(false).describe("Add to the dataset of this name or id"),
    limit: z.int().min(1).max(limits.runsCopied).default(1000),
    copyOutputs: z.boolean().default(false).describe("Take their outputs as the references"),
    splits: splitNames.optional(),
  }),
  output: z.object({
    id: z.string(),
    name: z.string(),
    examples: z.number(),
    alreadyThere: z.number().describe("Runs that the dataset had an example of"),
    hasMore: z.boolean().describe("More runs matched than the limit"),
  }),
  async handler(context, { name, append, limit, copyOutputs, splits, ...criteria }) {
    const { db, workspace } = context;
    const { dataset, add } = await openDestination(context, { name, append });
    const selection = await toSelection(context, criteria);
    const { runs, nextCursor } = await findRuns(db.read, workspace, selection, { limit });
    if (runs.length === 0) throw invalid("No run matches, so there is nothing to add");
    if (runs.reduce((total, run) => total + payloadLength(run), 0) > limits.requestBytes) {
      throw tooLarge(
        `These runs hold more than the limit of ${formatMegabytes(limits.requestBytes)}. Take fewer at once.`,
      );
    }
    const sources = await db.read
      .selectFrom("examples")
      .select("sourceRunId")
      .where(whereExamples({ dataset: dataset.serial }))
      .where("sourceRunId", "is not", null)
      .execute();
    const taken = new Set(sources.map(({ sourceRunId }) => sourceRunId));
    const copy = { inputs: true, outputs: copyOutputs, attachments: true as const };
    const examples = runs.flatMap(({ id }) => (taken.has(id) ? [] : { sourceRunId: id, splits, copy }));
    await add(await copyFromRuns(context, examples.reverse()));
    return {
      id: dataset.id,
      name: dataset.name,
      examples: examples.length,
      alreadyThere: runs.length - examples.length,
      hasMore: nextCursor !== null,
    };
  },
});
