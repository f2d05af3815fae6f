import { z } from "zod";
import { operation } from "../access/operation.ts";
import { getDataset } from "../datasets/datasets.ts";
import { readScoreKeys } from "../feedback/keys.ts";
import { limits } from "../lib/limits.ts";
import { reference } from "../lib/schemas.ts";
import { compareExperiments, comparisonView, lineUp } from "./compare.ts";
import { countPending, getExperiment, getExperiments, listExperiments } from "./experiments.ts";
import { gateInput, gateView, runGate } from "./gate.ts";
import { loadResults } from "./results.ts";
import { readRows, rowQuery, rowsView } from "./rows.ts";
import { sliceKeys } from "./slices.ts";
import { experimentView, summarizeExperiment } from "./summary.ts";

export const experimentOperations = {
  list: operation({
    summary: "List a dataset's experiments with their results, newest first",
    permission: "read",
    input: z.object({
      dataset: reference,
      offset: z.int().min(0).default(0),
      limit: z.int().min(1).max(200).default(50),
    }),
    output: z.object({ total: z.number(), experiments: z.array(experimentView) }),
    async handler(context, { offset, limit, ...input }) {
      const dataset = await getDataset(context, input.dataset);
      const [all, keys] = await Promise.all([
        listExperiments(context, dataset),
        readScoreKeys(context.db.read, context.workspace),
      ]);
      const experiments = [];
      for (const experiment of all.slice(offset, offset + limit))
        experiments.push(summarizeExperiment(await loadResults(context, dataset, experiment), keys));
      return { total: all.length, experiments };
    },
  }),

  get: operation({
    summary: "One experiment's progress and results, each mean with its interval and what is missing from it",
    permission: "read",
    input: z.object({ experiment: reference }),
    output: experimentView,
    async handler(context, input) {
      const experiment = await getExperiment(context, input.experiment);
      const results = await loadResults(context, await getDataset(context, experiment.datasetId), experiment);
      return summarizeExperiment(results, await readScoreKeys(context.db.read, context.workspace));
    },
  }),

  pending: operation({
    summary: "How many scores of these experiments the server has still to give",
    permission: "read",
    input: z.object({ experiments: z.array(reference).min(1).max(limits.experimentsCompared) }),
    output: z.object({ pending: z.number() }),
    handler: async (context, input) => ({
      pending: await countPending(context, (await getExperiments(context, input.experiments)).experiments),
    }),
  }),

  compare: operation({
    summary:
      "Compare a candidate with a baseline, paired by example: each score's difference, interval and verdict",
    permission: "read",
    input: z.object({
      baseline: reference,
      candidate: reference,
      by: z.string().min(1).optional().describe('Also test each value of this metadata key, or each "split"'),
    }),
    output: comparisonView,
    handler: async (context, { baseline, candidate, by }) =>
      compareExperiments(context, await lineUp(context, [baseline, candidate]), by),
  }),

  gate: operation({
    summary: "Decide whether a candidate may ship. Missing scores are taken at their worst before it passes",
    permission: "read",
    input: gateInput,
    output: gateView,
    handler: runGate,
  }),

  sliceKeys: operation({
    summary: "What a dataset's experiments can be sliced by",
    permission: "read",
    input: z.object({ dataset: reference }),
    output: z.object({ keys: z.array(z.string()) }),
    handler: async (context, { dataset }) => ({
      keys: await sliceKeys(context, await getDataset(context, dataset)),
    }),
  }),

  rows: operation({
    summary: "The rows of one experiment, or of several side by side",
    permission: "read",
    input: rowQuery.extend({ experiments: z.array(reference).min(1).max(limits.experimentsCompared) }),
    output: rowsView,
    handler: async (context, input) => readRows(context, await lineUp(context, input.experiments), input),
  }),
};
