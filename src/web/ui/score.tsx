import type { ReactNode } from "react";
import { dash, formatCount, formatDifference, formatNumber } from "./format.ts";
import styles from "./score.module.css";

function NoScore(): ReactNode {
  return (
    <span className="muted" role="img" aria-label="No score" title="No score">
      {dash}
    </span>
  );
}

interface ScoreChipProps {
  /** Left out where a column header already names the score. */
  name?: string;
  value: number | string | boolean | null | undefined;
  /** Only where the direction is known: a high score is not always a good one. */
  tone?: "good" | "bad";
}

export function ScoreChip({ name, value, tone }: ScoreChipProps): ReactNode {
  if (value == null && !name) return <NoScore />;
  const text = typeof value === "number" ? formatNumber(value) : String(value);
  return (
    <span className={styles.chip} data-tone={tone}>
      {name && <span className="truncate">{name}</span>}
      {value == null ? <NoScore /> : <strong className="truncate">{text}</strong>}
    </span>
  );
}

interface MeanIntervalProps {
  mean: number | null | undefined;
  low: number | null | undefined;
  high: number | null | undefined;
  n: number;
  /** How many subjects have no score, and so are not in the mean. */
  missing?: number;
  /** What else the mean leaves out. */
  caveat?: string;
  /** For a difference: each figure carries its sign. */
  signed?: boolean;
  /** Puts the interval under a larger mean, for cards and column headers. */
  stacked?: boolean;
  format?: (value: number) => string;
}

/** A mean with its 95% interval and the number of values behind it. */
export function MeanInterval({
  mean,
  low,
  high,
  n,
  missing,
  caveat,
  signed,
  stacked,
  format = signed ? formatDifference : formatNumber,
}: MeanIntervalProps): ReactNode {
  return (
    <span className={styles.mean} data-stacked={stacked || undefined}>
      {mean == null ? <NoScore /> : <strong>{format(mean)}</strong>}{" "}
      <span className={styles.detail}>
        {low != null && high != null && (
          <span title="95% interval">{`${format(low)} to ${format(high)} · `}</span>
        )}
        n = {formatCount(n)}
        {missing ? <span className={styles.missing}> · {formatCount(missing)} missing</span> : null}
        {caveat && <span className={styles.missing}> · {caveat}</span>}
      </span>
    </span>
  );
}
