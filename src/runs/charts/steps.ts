import { z } from "zod";
import { invalid } from "../../lib/errors.ts";
import { limits } from "../../lib/limits.ts";
import { micros } from "../../lib/schemas.ts";
import { day, hour, minute, nowMicros } from "../../lib/time.ts";
import type { Steps } from "./cells.ts";

export const periodInput = z.object({
  from: micros.optional().describe("A week before the end, unless given"),
  to: micros.optional().describe("Now, unless given"),
  step: z.int().min(minute).optional().describe("Microseconds. Chosen to suit the period, unless given"),
  utcOffsetHours: z.number().min(-14).max(14).default(0).describe("Where days begin, to the nearest hour"),
});

const usualSteps = [minute, 5 * minute, 15 * minute, hour, 3 * hour, 6 * hour, day, 7 * day, 30 * day];
const usualPoints = 100;

export function chooseSteps(input: z.output<typeof periodInput>): { from: number; to: number; steps: Steps } {
  const { to = nowMicros(), from = to - 7 * day } = input;
  if (from >= to) throw invalid("from must be before to");
  const step = input.step ?? usualSteps.find((usual) => (to - from) / usual <= usualPoints) ?? 365 * day;
  if ((to - from) / step > limits.chartPoints) {
    throw invalid(
      `This chart would have more than the limit of ${limits.chartPoints} points. Choose a longer step.`,
    );
  }
  const offset = Math.round(input.utcOffsetHours) * hour;
  return { from, to, steps: { origin: Math.floor((from + offset) / step) * step - offset, step } };
}
