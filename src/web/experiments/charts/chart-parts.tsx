import type { ReactNode } from "react";
import type { YAxisProps } from "recharts";
import dashboard from "../../dashboard/dashboard.module.css";
import { axis } from "../../ui/chart-style.ts";
import { formatNumber } from "../../ui/format.ts";
import { colourOf, type Listed, metricNamed } from "../experiment.ts";
import { Mean } from "../parts.tsx";
import styles from "./charts.module.css";

export const scoreAxis: YAxisProps = {
  ...axis,
  width: 44,
  domain: ["auto", "auto"],
  niceTicks: "snap125",
  tickFormatter: (value) => formatNumber(value),
};

export interface ScorePoint {
  name: string;
  colour: string;
  x: number;
  mean: number;
  /** From the mean to each end of its interval. */
  reach: [number, number];
  metric: Listed["metrics"][number];
}

/** Experiments without the score, or without a place on the other axis, are left out. */
export function scorePoints(
  experiments: Listed[],
  score: string,
  xOf: (experiment: Listed, position: number) => number | null,
): ScorePoint[] {
  return experiments.flatMap((experiment, position) => {
    const [metric, x] = [metricNamed(experiment, score), xOf(experiment, position)];
    if (metric?.mean == null || x === null) return [];
    const { mean, interval } = metric;
    const reach: ScorePoint["reach"] = [mean - (interval?.low ?? mean), (interval?.high ?? mean) - mean];
    return { name: experiment.name, colour: colourOf(position), x, mean, reach, metric };
  });
}

export function PointReadout({
  point,
  detail,
}: {
  point: ScorePoint | undefined;
  detail: (x: number) => string;
}): ReactNode {
  return (
    point && (
      <div className={dashboard.readout}>
        <strong>{point.name}</strong>
        <Mean metric={point.metric} />
        <span className="muted">{detail(point.x)}</span>
      </div>
    )
  );
}

export function Swatch({ position }: { position: number }): ReactNode {
  return <i className={styles.swatch} style={{ background: colourOf(position) }} />;
}
