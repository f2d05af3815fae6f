import { getRouteApi } from "@tanstack/react-router";
import type { Output } from "../frame/api.ts";
import { useSetParameters } from "../frame/use-parameters.ts";
import type { Tone } from "../ui/badge.tsx";
import { formatCost } from "../ui/format.ts";

export type Rule = Output<"rules.get">;
export type RuleStatus = Output<"rules.status">;
export type Evaluation = Output<"rules.evaluations">["evaluations"][number];
export type Outcome = Evaluation["status"];

export const ruleRoute = getRouteApi("/app/rules/$ruleId");

export const useSetRuleParameters = useSetParameters<
  Partial<Record<"status" | "period" | "tab" | "dialog" | "run" | "step", string>>
>;

/** In the ledger's order. */
export const outcomes: { value: Outcome; label: string; tone: Tone }[] = [
  { value: "scored", label: "Scored", tone: "accent" },
  { value: "sampledOut", label: "Sampled out", tone: "neutral" },
  { value: "waiting", label: "Waiting", tone: "neutral" },
  { value: "capped", label: "Capped", tone: "warning" },
  { value: "skipped", label: "Skipped", tone: "neutral" },
  { value: "failed", label: "Failed", tone: "bad" },
];

/** Milliseconds between refreshes of what workers change. */
export const ledgerRefreshMs = 2000;

export function weekSpend({ weekSpendUsd, capInForceUsd }: Rule): string {
  return formatCost(weekSpendUsd) + (capInForceUsd === null ? "" : ` of ${formatCost(capInForceUsd)}`);
}
