import type { Scope } from "../access/context.ts";
import { groupBy } from "../lib/collections.ts";
import { invalid } from "../lib/errors.ts";
import { limits } from "../lib/limits.ts";
import { counted } from "../lib/text.ts";
import { minute } from "../lib/time.ts";
import { advanceDrift, type DriftState, freshDriftState } from "../stats/drift.ts";
import { summarize } from "../stats/summarize.ts";
import { type Assessment, type Period, type Point, pathToRuns, type Turn } from "./assessment.ts";
import { type Baseline, freezeBaseline, fromBadness, levelOf, month, toBadness } from "./baseline.ts";
import { formatIn } from "./metrics.ts";
import { runValues, type TimedValue, threadValues } from "./run-values.ts";
import { nameOfMeasure, type Target, type Watch } from "./watch.ts";

interface Memory {
  baseline: Baseline;
  /** Runs that started before this have been read. */
  readUpTo: number;
  evidence: DriftState;
  /** While an incident is open: the badness of the stretch that may end it. */
  stretch: number[];
}

/** An incident ends with a stretch of this many values that is within the limit. */
const stretchLength = 200;
const chartSteps = 60;

/** The month's chance of a false alarm is shared among them. */
async function countMonitors({ db, workspace }: Scope): Promise<number> {
  const alerts = await db.read
    .selectFrom("alerts")
    .select("watch")
    .where("workspace", "=", workspace)
    .execute();
  return Math.max(1, alerts.filter(({ watch }) => (JSON.parse(watch) as Watch).method === "drift").length);
}

function toPoints(baseline: Baseline, values: TimedValue[], minCount: number): Point[] {
  const size = Math.max(minCount, Math.ceil(values.length / chartSteps));
  const steps = groupBy(values.entries(), ([index]) => Math.floor(index / size));
  return [...steps.values()].map((entries) => {
    const levels = entries.map(([, { value }]) => levelOf(baseline, value));
    const { mean, interval } = summarize(levels, { range: baseline.range });
    return { time: entries.at(-1)?.[1].time as number, value: mean, interval };
  });
}

export async function assessDrift(
  scope: Scope,
  target: Target,
  period: Period,
  before: Memory | null,
): Promise<Assessment<Memory>> {
  const { watch } = target;
  const [delay, unit] = [watch.delayMinutes * minute, watch.metric === "score" ? "number" : "share"] as const;
  const runs = await runValues(scope, target);
  // A key whose meaning has changed starts a new series, which needs a baseline of its own.
  const kept = before?.baseline.keyVersion === (runs.contract?.version ?? 0) ? before : null;
  const [from, to] = [kept?.readUpTo ?? period.from - delay, period.to - delay];
  const values = await threadValues(scope, target, runs, {
    from,
    to,
    take: "oldest",
    limit: limits.driftValues,
  });
  const isCut = values.length === limits.driftValues;
  if (isCut && !kept)
    throw invalid(
      `A replay of drift reads at most ${counted(limits.driftValues, "value")}. Choose a shorter period.`,
    );

  const learn = async (): Promise<Baseline | string> => {
    const limit = watch.baselineCount;
    const past = await threadValues(scope, target, runs, {
      from: from - month,
      to: from,
      take: "newest",
      limit,
    });
    const sample = [...past, ...values.splice(0, limit - past.length)];
    return freezeBaseline(watch, runs.contract, sample, await countMonitors(scope));
  };
  const baseline = kept?.baseline ?? (await learn());
  if (typeof baseline === "string") {
    const reading = { time: period.to, isKnown: false, text: baseline };
    return { points: [], unit, line: null, turns: [], reading, memory: null };
  }

  const shown = (badness: number): string => formatIn[unit](fromBadness(baseline, watch, badness));
  const { slowAbove, limit, mean, monthlyValues } = baseline;
  const measure =
    slowAbove === null ? nameOfMeasure(target) : `The share of runs above ${formatIn.seconds(slowAbove)}`;
  const terms = `Its baseline is ${shown(mean)}, and its limit ${shown(limit)}.`;
  const turns: Turn[] = [];
  let { isOpen } = period;
  let evidence = kept?.evidence ?? freshDriftState;
  let stretch = kept?.stretch ?? [];
  for (const { time: started, value } of values) {
    const [time, badness] = [started + delay, toBadness(baseline, watch, value)];
    if (!isOpen) {
      const { state, alarmIndex } = advanceDrift(evidence, [badness], baseline);
      isOpen = alarmIndex !== null;
      evidence = isOpen ? freshDriftState : state;
      if (!isOpen) continue;
      const lately = Math.max(minute, Math.round((stretchLength * month) / monthlyValues));
      const text = `${measure} has drifted ${watch.comparison} its limit. ${terms}`;
      turns.push({ event: "opened", time, text, path: pathToRuns(target, started - lately, started + 1) });
    } else if (stretch.push(badness) === stretchLength) {
      const recent = summarize(stretch).mean as number;
      [isOpen, stretch] = [recent > limit, []];
      if (!isOpen)
        turns.push({
          event: "resolved",
          time,
          text: `${measure} is ${shown(recent)} over the last ${stretchLength} values.`,
        });
    }
  }
  const readUpTo = isCut ? (values.at(-1) as TimedValue).time + 1 : Math.max(from, to);
  return {
    points: toPoints(baseline, values, watch.minCount).map((one) => ({ ...one, time: one.time + delay })),
    unit,
    line: fromBadness(baseline, watch, limit),
    turns,
    reading: {
      time: period.to,
      isKnown: true,
      text: `${measure} ${isOpen ? "has drifted" : "shows no drift"}. ${terms}`,
    },
    memory: { baseline, readUpTo, evidence, stretch },
  };
}
