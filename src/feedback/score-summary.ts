import { z } from "zod";
import { summarizeTotals } from "../stats/summarize.ts";
import { keyContract, rangeOf, type ScoreKeys } from "./keys.ts";
import { splitIntoSeries } from "./series.ts";
import { scoreSources } from "./tables.ts";
import { labelCounts, type Tally, totalOf } from "./tally.ts";

export const intervalView = z.object({ low: z.number(), high: z.number() });

export const scoreSummary = z.object({
  name: z.string().describe("The key, with its source where several write it"),
  key: z.string(),
  source: z.enum(scoreSources),
  direction: keyContract.shape.direction.unwrap(),
  n: z.number(),
  errors: z.number(),
  mean: z.number().nullable(),
  interval: intervalView.nullable().describe("95%"),
  reason: z.string().nullable().describe("Why the mean or the interval is null"),
  labels: z.array(z.object({ label: z.string(), count: z.number() })),
});

export type ScoreSummary = z.output<typeof scoreSummary>;

export function summarizeScores(tallies: Tally[], keys: ScoreKeys): ScoreSummary[] {
  return splitIntoSeries(tallies).map(({ name, key, keyVersion, source, sourceId, rows }) => {
    const contract = keys.of({ key, keyVersion, sourceId });
    const { n, mean, interval, reason } = summarizeTotals(
      {
        n: totalOf(rows, "n"),
        sum: totalOf(rows, "sum"),
        sumOfSquares: totalOf(rows, "sumOfSquares"),
        allZeroOrOne: totalOf(rows, "nonBinary") === 0,
        repeated: totalOf(rows, "averaged") > 0,
      },
      { range: rangeOf(contract) },
    );
    const labels = Array.from(labelCounts(rows), ([label, count]) => ({ label, count }));
    return {
      name,
      key,
      source,
      direction: contract?.direction ?? null,
      n,
      errors: totalOf(rows, "errors"),
      mean,
      interval,
      reason,
      labels,
    };
  });
}
