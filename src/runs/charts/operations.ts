import { z } from "zod";
import { operation } from "../../access/operation.ts";
import { name } from "../../lib/schemas.ts";
import { grouping } from "../query/grouping.ts";
import { savedOperations } from "../saved.ts";
import { runCriteria } from "../selection-input.ts";
import { chartInput, chartRuns, chartView } from "./series.ts";

const savedChart = runCriteria
  .extend({
    measure: z.enum(["volume", "errors", "latency", "tokens", "cost", "score"]),
    score: name.optional().describe("The score's name"),
    groupBy: grouping.optional(),
  })
  .refine(({ measure, score }) => measure !== "score" || score, {
    path: ["score"],
    message: "a chart of a score needs its name",
  });

export const chartOperations = {
  series: operation({
    summary: "Volume, errors, latency, tokens, cost and scores over time, for any selection",
    permission: "read",
    input: chartInput,
    output: chartView,
    handler: chartRuns,
  }),
  ...savedOperations("chart", savedChart),
};
