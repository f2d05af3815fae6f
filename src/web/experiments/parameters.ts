import { getRouteApi } from "@tanstack/react-router";
import { useSetParameters } from "../frame/use-parameters.ts";

export const parameterNames = [
  // The first is the baseline, and the last the candidate.
  "selectedSessions",
  "comparativeExperiment",
  "tab",
  "metric",
  "only",
  "order",
  "by",
  "slice",
  "row",
  "trace",
  "step",
] as const;

export type Parameters = Partial<Record<(typeof parameterNames)[number], string>>;

export const experimentRoute = getRouteApi("/app/datasets/$datasetId/compare");

export const useSetExperimentParameters = useSetParameters<Parameters>;
