import type { Scope } from "../access/context.ts";
import { counted } from "../lib/text.ts";
import { minute } from "../lib/time.ts";
import { type Assessment, type Period, pathToRuns, type Turn } from "./assessment.ts";
import { formatIn, metrics } from "./metrics.ts";
import { nameOfMeasure, type Target } from "./watch.ts";
import { measureLedger, measureRuns, type Window } from "./windows.ts";

interface Memory {
  /** When the open incident's measure came back within its threshold. */
  wellSince: number | null;
}

/** A replay looks this often in the length of a window, and at most once a minute. */
const looksPerWindow = 12;

function describeWindow(target: Target, { value, interval, n }: Window): string {
  const { metric, windowMinutes, minCount } = target.watch;
  const { unit, isTypical } = metrics[metric];
  const [format, window] = [formatIn[unit], `in ${counted(windowMinutes, "minute")}`];
  const values = counted(n, metric === "score" ? "score" : "run");
  if (value === null)
    return isTypical
      ? `Too little to go on: ${values} ${window}, and it needs ${minCount}.`
      : `No call ${window} has a price.`;
  const bounds = interval ? ` (95%: ${format(interval.low)} to ${format(interval.high)})` : "";
  const basis = target.rule ? "" : isTypical ? ` over ${values} ${window}` : ` ${window}`;
  return `${nameOfMeasure(target)} is ${format(value)}${bounds}${basis}.`;
}

/** A window with too little in it neither opens an incident nor ends one. */
export async function assessThreshold(
  scope: Scope,
  target: Target,
  { from, to, isOpen }: Period,
  memory: Memory | null,
): Promise<Assessment<Memory>> {
  const { watch, rule } = target;
  const { comparison, windowMinutes, delayMinutes, recoveryMinutes } = watch;
  const [line, unit] = [watch.threshold as number, metrics[watch.metric].unit];
  const step = (windowMinutes * minute) / Math.min(windowMinutes, looksPerWindow);
  const count = Math.floor((to - from) / step) + 1;
  const moments = { first: to - (count - 1) * step, step, count };
  const points = await (rule
    ? measureLedger(scope, { ...target, rule }, moments)
    : measureRuns(scope, target, moments));

  const turns: Turn[] = [];
  let wellSince = memory?.wellSince ?? null;
  for (const window of points) {
    const { time, value } = window;
    if (value === null) continue;
    // Sums round, and a value that equals the threshold is not past it.
    const isPast = (comparison === "above" ? value - line : line - value) > 1e-12 * Math.abs(line);
    wellSince = isOpen && !isPast ? (wellSince ?? time) : null;
    if (isPast && !isOpen) {
      const end = time - delayMinutes * minute;
      const text = `${describeWindow(target, window)} That is ${comparison} ${formatIn[unit](line)}.`;
      turns.push({
        event: "opened",
        time,
        text,
        path: pathToRuns(target, end - windowMinutes * minute, end),
      });
      isOpen = true;
    } else if (wellSince !== null && time - wellSince >= recoveryMinutes * minute) {
      turns.push({ event: "resolved", time, text: describeWindow(target, window) });
      isOpen = false;
    }
  }
  const last = points.at(-1) as Window;
  const reading = { time: to, isKnown: last.value !== null, text: describeWindow(target, last) };
  return { points, unit, line, turns, reading, memory: { wellSince } };
}
