import type { ReactNode } from "react";
import { Badge } from "../ui/badge.tsx";
import { Preview } from "../ui/common-columns.tsx";
import { formatCost } from "../ui/format.ts";
import type { Column } from "../ui/table.tsx";
import { type Cell, formatSeconds, type Lineup, type Metric, type ResultRow } from "./experiment.ts";
import styles from "./experiments.module.css";
import { MetricCell } from "./metric-cell.tsx";
import { ComparedHeader, MetricHeader, RowFilter } from "./metric-header.tsx";
import { Mean, Median } from "./parts.tsx";

const textColumn = (
  id: string,
  header: ReactNode,
  cell: (row: ResultRow) => ReactNode,
): Column<ResultRow> => ({
  id,
  header,
  width: 140,
  grow: 1,
  wrap: true,
  cell: (row) => <div className={styles.text}>{cell(row)}</div>,
});

const metricColumn = (metric: Metric, header: ReactNode, width: number): Column<ResultRow> => ({
  id: `metric ${metric.name}`,
  header,
  width,
  wrap: true,
  cell: ({ cells }) => <MetricCell metric={metric} cells={cells} />,
});

/** Repetitions fold into the first, with their count. */
function Output({ cell }: { cell: Cell | undefined }): ReactNode {
  const [first, ...rest] = cell?.runs ?? [];
  if (!first) return <span className="muted">Never ran</span>;
  return (
    <>
      {rest.length > 0 && <Badge title="Repetitions">×{rest.length + 1}</Badge>}{" "}
      {first.errorPreview === null ? (
        <Preview text={first.outputPreview} />
      ) : (
        <span className={styles.error}>Error: {first.errorPreview}</span>
      )}
    </>
  );
}

function comparedColumns({ comparison }: Lineup): Column<ResultRow>[] {
  const resources = comparison?.resources.filter(({ key, n }) => key !== "errors" && n > 0) ?? [];
  return [...(comparison?.metrics ?? []), ...resources].map((metric) =>
    metricColumn(
      metric,
      <ComparedHeader metric={metric} />,
      metric.key === "cost" || (metric.dropped > 0 && metric.verdict === "undecided") ? 236 : 200,
    ),
  );
}

function ownColumns({ experiments: [experiment] }: Lineup): Column<ResultRow>[] {
  const { metrics, latencySeconds, costUsd } = experiment;
  const scores = metrics.map((metric) =>
    metricColumn(
      metric,
      <MetricHeader metric={metric} sortsBy="value">
        <Mean stacked metric={{ ...metric, missing: 0 }} />
        {metric.missing > 0 && metric.labels.length === 0 && (
          <RowFilter metric={metric} kind="missing" count={metric.missing} />
        )}
      </MetricHeader>,
      200,
    ),
  );
  const amounts = [
    ["latency", latencySeconds, formatSeconds],
    ["cost", costUsd, formatCost],
  ] as const;
  const resources = amounts
    .filter(([, { n }]) => n > 0)
    .map(([key, amount, format]) => {
      const name = metrics.some((one) => one.name === key) ? `${key} (measured)` : key;
      const metric = { name, key, source: null, direction: "lower" } as const;
      const header = (
        <MetricHeader metric={metric} sortsBy="value">
          <Median amount={amount} format={format} />
          median
        </MetricHeader>
      );
      return metricColumn(metric, header, 190);
    });
  return [...scores, ...resources];
}

export function rowColumns(lineup: Lineup): Column<ResultRow>[] {
  const { experiments, comparison } = lineup;
  const outputs = experiments.map(({ id, name }, position) => {
    const role = position === 0 ? "Baseline" : position === experiments.length - 1 ? "Candidate" : null;
    const header = comparison ? (
      <span className={styles.header}>
        {role && <Badge tone={position === 0 ? "neutral" : "accent"}>{role}</Badge>}
        <strong>{name}</strong>
      </span>
    ) : (
      "Output"
    );
    return textColumn(id, header, ({ cells }) => <Output cell={cells[position]} />);
  });
  return [
    textColumn("input", "Input", ({ example }) => <Preview text={example?.inputPreview ?? null} />),
    ...(comparison
      ? []
      : [
          textColumn("reference", "Reference", ({ example }) => (
            <Preview text={example?.outputPreview ?? null} />
          )),
        ]),
    ...outputs,
    ...(comparison ? comparedColumns(lineup) : ownColumns(lineup)),
  ];
}
