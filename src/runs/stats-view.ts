import { z } from "zod";
import { scoreSummary, summarizeScores } from "../feedback/score-summary.ts";
import { micros } from "../lib/schemas.ts";
import type { RunStats } from "./query/stats.ts";
import { toUsageView, usageView } from "./views.ts";

export const statsView = z.object({
  count: z.number(),
  errors: z.number(),
  lastStartTime: micros.nullable(),
  latencyP50: z.number().nullable().describe("Microseconds"),
  latencyP99: z.number().nullable().describe("Microseconds"),
  usage: usageView,
  scores: z.array(scoreSummary),
});

export function toStatsView(stats: RunStats): z.output<typeof statsView> {
  const { count, errors, lastStartTime, latencyP50, latencyP99 } = stats;
  return {
    count,
    errors,
    lastStartTime,
    latencyP50,
    latencyP99,
    usage: toUsageView(stats),
    scores: summarizeScores(stats.scores),
  };
}
