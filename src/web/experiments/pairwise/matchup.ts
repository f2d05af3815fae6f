import type { Output } from "../../frame/api.ts";

export type PairwiseReport = Output<"pairwise.get">;
export type Matchup = PairwiseReport["matchups"][number];

export const nameIn = ({ experiments }: PairwiseReport, id: string): string =>
  experiments.find((experiment) => experiment.id === id)?.name ?? id;

export const titleOf = (report: PairwiseReport, { baseline, candidate }: Matchup): string =>
  `${nameIn(report, candidate)} against ${nameIn(report, baseline)}`;
