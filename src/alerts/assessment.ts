/** A live check and a replay are the same assessment, of one moment or of many. */
import { z } from "zod";
import { intervalView } from "../feedback/score-summary.ts";
import { micros } from "../lib/schemas.ts";
import { formatTime } from "../lib/time.ts";
import type { Unit } from "./metrics.ts";
import type { Target } from "./watch.ts";

export const point = z.object({
  time: micros,
  value: z.number().nullable().describe("Null where there was too little to go on"),
  interval: intervalView.nullable().describe("95%"),
});

export type Point = z.output<typeof point>;

export const reading = z.object({
  time: micros,
  isKnown: z.boolean().describe("False if the alert could not have fired"),
  text: z.string(),
});

export type Reading = z.output<typeof reading>;

/** An incident opens or ends. */
export type Turn = { time: number; text: string } & (
  | { event: "opened"; path: string }
  | { event: "resolved" }
);

export interface Period {
  /** Equal for a live check. */
  from: number;
  to: number;
  isOpen: boolean;
}

export interface Assessment<Memory> {
  points: Point[];
  unit: Unit;
  /** Where trouble begins, in the points' unit. */
  line: number | null;
  turns: Turn[];
  reading: Reading;
  memory: Memory | null;
}

/** The page with the runs behind a reading, the worst first. */
export function pathToRuns({ watch, rule }: Target, from: number, to: number): string {
  const { metric, key, comparison, filter, project } = watch;
  if (rule) return `/rules/${rule.id}?status=${metric === "cap" ? "capped" : "waiting"}`;
  const query = new URLSearchParams({ from: formatTime(from), to: formatTime(to) });
  const failed = 'eq(status, "error")';
  const shown = metric !== "errors" ? filter : filter ? `and(${filter}, ${failed})` : failed;
  if (shown) query.set("filter", shown);
  if (metric === "score" || metric === "latency" || metric === "cost")
    query.set("sort", (comparison === "above" ? "-" : "") + (key ? `score:${key}` : metric));
  return `/projects/p/${project}?${query}`;
}
