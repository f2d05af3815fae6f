import { getRouteApi } from "@tanstack/react-router";
import type { Output } from "../frame/api.ts";
import { useSetParameters } from "../frame/use-parameters.ts";

export type Dataset = Output<"datasets.get">;
export type Example = Output<"examples.get">;

export const datasetRoute = getRouteApi("/app/datasets/$datasetId");

type Parameters = Partial<
  Record<"tab" | "example" | "split" | "version" | "changes" | "since" | "words" | "query", string>
>;

export const useSetDatasetParameters = useSetParameters<Parameters>;
