import { z } from "zod";
import { operation } from "../../access/operation.ts";
import { getDataset } from "../../datasets/datasets.ts";
import { examplesById } from "../../datasets/read-examples.ts";
import { summarizeExample } from "../../datasets/views.ts";
import { id, reference } from "../../lib/schemas.ts";
import { outcomeOfPair } from "../../stats/pairwise.ts";
import { getComparison, listComparisons } from "./comparisons.ts";
import { judgementsOf, readPairs } from "./read-pairs.ts";
import { comparisonSummary, pairwiseView, reportPairwise, summarizeComparison } from "./report.ts";
import { pairwiseInput, startPairwise } from "./start.ts";
import { orders } from "./tables.ts";

const preference = z.enum(["candidate", "baseline", "tie"]);

const pairView = z.object({
  exampleId: z.string(),
  inputPreview: z.string().nullable(),
  outcome: preference.nullable(),
  reason: z.string().nullable(),
  shapesDiffer: z.boolean(),
  judgements: z.array(
    z.object({
      order: z.enum(orders).nullable(),
      winner: preference,
      reasoning: z.string().nullable(),
      traceId: z.string().nullable(),
    }),
  ),
});

export const pairwiseOperations = {
  start: operation({
    summary: "Have a model judge experiments against each other: blind, in both orders, on each criterion",
    permission: "write",
    input: pairwiseInput,
    output: comparisonSummary,
    handler: async (context, input) => summarizeComparison(await startPairwise(context, input)),
  }),

  list: operation({
    summary: "A dataset's pairwise comparisons, the SDKs' included, newest first",
    permission: "read",
    input: z.object({ dataset: reference }),
    output: z.object({ comparisons: z.array(comparisonSummary) }),
    handler: async (context, { dataset }) => ({
      comparisons: (await listComparisons(context, await getDataset(context, dataset))).map(
        summarizeComparison,
      ),
    }),
  }),

  get: operation({
    summary: "Win rates with their intervals, position and length bias, and a ranking",
    permission: "read",
    input: z.object({ id }),
    output: pairwiseView,
    handler: async (context, input) => reportPairwise(context, await getComparison(context, input.id)),
  }),

  pairs: operation({
    summary: "The pairs of one matchup, each with the judge's reasoning and traces",
    permission: "read",
    input: z.object({
      id,
      baseline: id,
      candidate: id,
      criterion: z.string(),
      outcome: z.enum([...preference.options, "missing"]).optional(),
      offset: z.int().min(0).default(0),
      limit: z.int().min(1).max(500).default(100),
    }),
    output: z.object({ total: z.number(), pairs: z.array(pairView) }),
    async handler(context, { baseline, candidate, criterion, outcome, offset, limit, ...input }) {
      const comparison = await getComparison(context, input.id);
      const all = (await readPairs(context, comparison)).filter(
        (pair) =>
          pair.baseline === baseline &&
          pair.candidate === candidate &&
          pair.criterion === criterion &&
          (!outcome || (outcomeOfPair(pair) ?? "missing") === outcome),
      );
      const page = all.slice(offset, offset + limit);
      const examples = await examplesById(
        context.db.read,
        context.workspace,
        page.map(({ exampleId }) => exampleId),
      );
      const judgements = await judgementsOf(context, comparison, page);
      const pairs = page.map((pair, index) => {
        const example = examples.get(pair.exampleId);
        return {
          exampleId: pair.exampleId,
          inputPreview: example ? summarizeExample(example).inputPreview : null,
          outcome: outcomeOfPair(pair),
          reason: pair.reason,
          shapesDiffer: pair.shapesDiffer === 1,
          judgements: judgements[index] ?? [],
        };
      });
      return { total: all.length, pairs };
    },
  }),

  delete: operation({
    summary: "Delete a pairwise comparison. Pairs that still wait are not judged",
    permission: "write",
    input: z.object({ id }),
    output: z.object({}),
    async handler(context, input) {
      const { serial } = await getComparison(context, input.id);
      await context.db.write((tx) => tx.deleteFrom("comparisons").where("serial", "=", serial).execute());
      return {};
    },
  }),
};
