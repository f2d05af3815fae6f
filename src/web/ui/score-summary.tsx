import type { ReactNode } from "react";
import type { ScoreSummary as Summary } from "../../feedback/score-summary.ts";
import { formatCount } from "./format.ts";
import styles from "./score.module.css";
import { MeanInterval, ScoreChip } from "./score.tsx";

const labelsShown = 3;

/** One score over many runs: its mean, or else the counts of its commonest labels. */
export function ScoreSummary({ summary }: { summary: Summary | undefined }): ReactNode {
  if (!summary) return <ScoreChip value={null} />;
  const { mean, interval, n, errors, reason } = summary;
  const labels = summary.labels
    .toSorted((a, b) => b.count - a.count)
    .map(({ label, count }) => `${label} ${formatCount(count)}`);
  return (
    <span title={labels.join(" · ") || (reason ?? undefined)}>
      {mean === null && labels.length > 0 ? (
        labels.slice(0, labelsShown).join(" · ") + (labels.length > labelsShown ? " · …" : "")
      ) : (
        <MeanInterval mean={mean} low={interval?.low} high={interval?.high} n={n} />
      )}
      {errors > 0 && (
        <span className={styles.detail}>
          {" "}
          · <span className={styles.missing}>{formatCount(errors)} failed</span>
        </span>
      )}
    </span>
  );
}
