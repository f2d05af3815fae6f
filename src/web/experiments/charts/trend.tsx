import { type ReactNode, useState } from "react";
import { Area, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from "recharts";
import { axis, intervalBand } from "../../ui/chart-style.ts";
import { formatTime } from "../../ui/format.ts";
import { Select } from "../../ui/input.tsx";
import { Section } from "../../ui/layout.tsx";
import { type Listed, scoreNames } from "../experiment.ts";
import { PointReadout, type ScorePoint, scoreAxis, scorePoints } from "./chart-parts.tsx";
import styles from "./charts.module.css";

/** A score across experiments, oldest first, with its interval as a band. */
export default function Trend({ experiments }: { experiments: Listed[] }): ReactNode {
  const names = scoreNames(experiments);
  const [chosen, setChosen] = useState("");
  const score = names.includes(chosen) ? chosen : names[0];
  if (score === undefined) return null;
  const points = scorePoints(
    experiments.toSorted((a, b) => a.createdAt - b.createdAt),
    score,
    ({ createdAt }) => createdAt,
  );
  const options = names.map((name) => ({ value: name, label: name }));
  return (
    <div className={styles.trend}>
      <Section
        title="Over time"
        actions={<Select aria-label="Charted score" options={options} value={score} onChange={setChosen} />}
      >
        <ComposedChart
          responsive
          className={styles.plot}
          data={points}
          margin={{ top: 6, right: 8, bottom: 0, left: 0 }}
        >
          <CartesianGrid vertical={false} stroke="var(--border)" />
          <XAxis
            {...axis}
            tickFormatter={(index: number) => formatTime(points[index]?.x ?? 0)}
            minTickGap={40}
            height={24}
            padding={{ left: 50, right: 50 }}
          />
          <YAxis {...scoreAxis} />
          <Tooltip
            isAnimationActive={false}
            cursor={{ stroke: "var(--border-strong)" }}
            wrapperStyle={{ zIndex: 3 }}
            content={({ payload }) => <PointReadout point={payload[0]?.payload} detail={formatTime} />}
          />
          <Area
            dataKey={({ mean, reach }: ScorePoint) => [mean - reach[0], mean + reach[1]]}
            {...intervalBand}
            fill="var(--series-1)"
          />
          <Line
            dataKey="mean"
            stroke="var(--series-1)"
            strokeWidth={1.5}
            dot={{ r: 2, fill: "var(--series-1)" }}
            isAnimationActive={false}
          />
        </ComposedChart>
      </Section>
    </div>
  );
}
