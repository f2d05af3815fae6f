import { metrics } from "../../alerts/metrics.ts";
import { optionalNumber } from "../ui/form-values.ts";
import type { Alert } from "./alert-state.tsx";
import type { WatchInput } from "./replay.tsx";

type Watch = Alert["watch"];

/** As text, so that an empty box is not 0. Shares are percentages. */
const blankNumbers = {
  threshold: "",
  windowMinutes: "60",
  delayMinutes: "5",
  recoveryMinutes: "5",
  minCount: "20",
  percentile: "95",
  baselineCount: "500",
  tolerance: "5",
};

export type NumberName = keyof typeof blankNumbers;

export type WatchDraft = Pick<Watch, "metric" | "method"> &
  Record<NumberName | "project" | "rule" | "key" | "evaluator" | "filter", string> & {
    source: NonNullable<Watch["source"]> | "";
    comparison: Watch["comparison"] | "";
  };

export const blankWatch: WatchDraft = {
  ...blankNumbers,
  ...{
    metric: "score",
    method: "threshold",
    project: "",
    rule: "",
    key: "",
    filter: "",
    source: "",
    evaluator: "",
    comparison: "",
  },
};

function convertNumbers<Value>(
  metric: Watch["metric"],
  convert: (name: NumberName, scale: number) => Value,
): Record<NumberName, Value> {
  const entries = (Object.keys(blankNumbers) as NumberName[]).map((name) => {
    const isShare = name === "tolerance" || (name === "threshold" && metrics[metric].unit === "share");
    return [name, convert(name, isShare ? 100 : 1)];
  });
  return Object.fromEntries(entries);
}

/** Scaling must not leave 7% as 7.000000000000001%. */
const tidy = (value: number): number => Number(value.toPrecision(12));

export function toDraft(watch: Watch): WatchDraft {
  const { metric, method, project, rule, key, filter, source, evaluator, comparison } = watch;
  return {
    ...{ metric, method, project, comparison },
    ...{
      rule: rule ?? "",
      key: key ?? "",
      filter: filter ?? "",
      source: source ?? "",
      evaluator: evaluator ?? "",
    },
    ...convertNumbers(metric, (name, scale) =>
      watch[name] == null ? "" : String(tidy(watch[name] * scale)),
    ),
  };
}

/** Null while something is missing. */
export function toWatch(draft: WatchDraft): WatchInput | null {
  const { metric, method, project, rule, key, filter, source, evaluator, comparison, threshold } = draft;
  const { needs } = metrics[metric];
  const hasSubject = needs === "rule" ? rule : project && (needs !== "key" || key);
  if (!hasSubject || (method === "threshold" && metric !== "cap" && threshold === "")) return null;
  return {
    ...{ metric, method, comparison: comparison || null },
    ...(needs === "rule"
      ? { rule }
      : { project, filter, key: key || null, source: source || null, evaluator: evaluator || null }),
    ...convertNumbers(metric, (name, scale) => {
      const value = optionalNumber(draft[name]);
      return value && tidy(value / scale);
    }),
  };
}
