import { z } from "zod";
import { operation } from "../access/operation.ts";
import { chunksOf } from "../lib/collections.ts";
import { invalid } from "../lib/errors.ts";
import { limits } from "../lib/limits.ts";
import { micros } from "../lib/schemas.ts";
import { day, nowMicros, week } from "../lib/time.ts";
import { type Point, point, reading } from "./assessment.ts";
import { assess } from "./check.ts";
import { units } from "./metrics.ts";
import { incidentSpan } from "./views.ts";
import { describeWatch, settleWatch, type Watch, watchInput } from "./watch.ts";

/** Keeps the worst of each stretch, so that no spike drops out of the chart. */
function thinOut(points: Point[], { comparison }: Watch): Point[] {
  const harm = ({ value }: Point): number =>
    value === null ? -Infinity : comparison === "above" ? value : -value;
  return chunksOf(points, Math.ceil(points.length / limits.chartPoints) || 1).map((some) => {
    const { time, value, interval } = some.reduce((worst, one) => (harm(one) > harm(worst) ? one : worst));
    return { time, value, interval };
  });
}

export const replay = operation({
  summary: "The incidents that an alert would have had on past data. Nothing is saved or sent",
  permission: "read",
  input: z.object({
    watch: watchInput,
    from: micros.optional().describe("A week before the end, unless given"),
    to: micros.optional().describe("Now, unless given"),
  }),
  output: z.object({
    description: z.string(),
    from: micros,
    to: micros,
    unit: z.enum(units),
    line: z.number().nullable().describe("The threshold, or the limit of drift"),
    points: z.array(point),
    incidents: z.array(incidentSpan),
    reading: reading.describe("At the end"),
  }),
  async handler(context, { watch, to = nowMicros(), from = to - week }) {
    if (from >= to) throw invalid("from must be before to");
    // A day's grace, for a client that counted back from an earlier moment.
    if (to - from > (limits.replayDays + 1) * day)
      throw invalid(`A replay covers at most ${limits.replayDays} days`);
    const target = await settleWatch(context, watch);
    const { points, unit, line, turns, reading } = await assess(
      context,
      target,
      { from, to, isOpen: false },
      null,
    );
    const incidents = turns.flatMap((turn, index) => {
      if (turn.event !== "opened") return [];
      const { time: resolvedAt = null, text: resolution = null } = turns[index + 1] ?? {};
      return { openedAt: turn.time, summary: turn.text, path: turn.path, resolvedAt, resolution };
    });
    const description = describeWatch(target);
    return { description, from, to, unit, line, points: thinOut(points, target.watch), incidents, reading };
  },
});
