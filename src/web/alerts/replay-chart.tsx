import type { ReactNode } from "react";
import {
  Area,
  CartesianGrid,
  ComposedChart,
  Line,
  ReferenceArea,
  ReferenceLine,
  Tooltip,
  XAxis,
  YAxis,
} from "recharts";
import { formatIn } from "../../alerts/metrics.ts";
import styles from "../dashboard/dashboard.module.css";
import type { Output } from "../frame/api.ts";
import { axis, intervalBand } from "../ui/chart-style.ts";
import { formatTime } from "../ui/format.ts";

type Replayed = Output<"alerts.replay">;
type Point = Replayed["points"][number];

const tick = new Intl.DateTimeFormat("en-US", {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
});

export function ReplayChart({ from, to, points, line, unit, incidents }: Replayed): ReactNode {
  const format = formatIn[unit];
  const describe = ({ value, interval }: Point): string =>
    value === null
      ? "Too little data"
      : format(value) + (interval ? ` (${format(interval.low)} to ${format(interval.high)})` : "");
  return (
    <ComposedChart
      responsive
      style={{ width: "100%", height: 220 }}
      data={points}
      margin={{ top: 8, right: 8, bottom: 0, left: 0 }}
    >
      <CartesianGrid vertical={false} stroke="var(--border)" />
      <XAxis
        {...axis}
        type="number"
        dataKey="time"
        domain={[from, to]}
        ticks={[1, 3, 5, 7].map((eighth) => from + ((to - from) * eighth) / 8)}
        tickFormatter={(time) => tick.format(time / 1000)}
        height={24}
      />
      <YAxis
        {...axis}
        width={58}
        niceTicks="snap125"
        tickFormatter={format}
        allowDecimals={unit !== "runs"}
      />
      {incidents.map(({ openedAt, resolvedAt }) => (
        <ReferenceArea
          key={openedAt}
          x1={openedAt}
          x2={resolvedAt ?? to}
          fill="var(--bad)"
          fillOpacity={0.14}
        />
      ))}
      {line !== null && (
        <ReferenceLine y={line} stroke="var(--bad)" strokeDasharray="4 3" ifOverflow="extendDomain" />
      )}
      <Tooltip
        isAnimationActive={false}
        filterNull={false}
        cursor={{ stroke: "var(--border-strong)" }}
        content={({ activeIndex }) => {
          const point = points[Number(activeIndex)];
          return (
            point && (
              <div className={styles.readout}>
                <span className="muted">{formatTime(point.time)}</span>
                {describe(point)}
              </div>
            )
          );
        }}
      />
      <Area
        dataKey={({ interval }: Point) => interval && [interval.low, interval.high]}
        {...intervalBand}
        fill="var(--series-1)"
      />
      <Line
        dataKey="value"
        stroke="var(--series-1)"
        strokeWidth={1.5}
        dot={{ r: 0.75, fill: "var(--series-1)" }}
        isAnimationActive={false}
      />
    </ComposedChart>
  );
}
