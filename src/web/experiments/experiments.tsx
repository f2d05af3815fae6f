import { useNavigate } from "@tanstack/react-router";
import { Columns2, FlaskConical } from "lucide-react";
import { type ReactNode, useState } from "react";
import { distinct } from "../../lib/collections.ts";
import { limits } from "../../lib/limits.ts";
import type { Dataset } from "../datasets/dataset.ts";
import { type Output, useOperation } from "../frame/api.ts";
import { Button } from "../ui/button.tsx";
import { timeColumn } from "../ui/common-columns.tsx";
import { formatCost } from "../ui/format.ts";
import { SelectionBar } from "../ui/selection-bar.tsx";
import { EmptyState, QueryView } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { formatSeconds, refreshWhilePartial } from "./experiment.ts";
import { Mean, Median, Progress } from "./parts.tsx";

export type Listed = Output<"experiments.list">["experiments"][number];

function columnsFor(experiments: Listed[]): Column<Listed>[] {
  const names = distinct(experiments.flatMap(({ metrics }) => metrics.map(({ name }) => name)));
  const scores = names.map((name): Column<Listed> => {
    const metricOf = ({ metrics }: Listed): Listed["metrics"][number] | undefined =>
      metrics.find((metric) => metric.name === name);
    return {
      id: `score ${name}`,
      header: name,
      width: 190,
      align: "end",
      wrap: true,
      cell: (row) => <Mean stacked metric={metricOf(row)} />,
      sortValue: (row) => metricOf(row)?.mean,
    };
  });
  return [
    {
      id: "name",
      header: "Name",
      width: 200,
      grow: 1,
      cell: ({ name }) => <strong>{name}</strong>,
      sortValue: ({ name }) => name,
    },
    { id: "progress", header: "Progress", width: 150, wrap: true, cell: (row) => <Progress {...row} /> },
    ...scores,
    {
      id: "latency",
      header: "Median latency",
      width: 180,
      align: "end",
      wrap: true,
      cell: (row) => <Median amount={row.latencySeconds} format={formatSeconds} />,
      sortValue: (row) => row.latencySeconds.median,
    },
    {
      id: "cost",
      header: "Cost of 1,000",
      width: 110,
      align: "end",
      cell: ({ costUsd: { mean } }) => formatCost(mean && 1000 * mean),
      sortValue: (row) => row.costUsd.mean,
    },
    timeColumn("Started", ({ createdAt }) => createdAt),
  ];
}

/** A dataset's tab. */
export function Experiments({ dataset }: { dataset: Dataset }): ReactNode {
  const navigate = useNavigate();
  const [selected, setSelected] = useState(new Set<string>());
  const list = useOperation(
    "experiments.list",
    { dataset: dataset.id, limit: 200 },
    { refresh: (data) => refreshWhilePartial(...(data?.experiments ?? [])), keepPrevious: true },
  );
  const open = (chosen: Listed[]): void =>
    void navigate({
      to: "/datasets/$datasetId/compare",
      params: { datasetId: dataset.id },
      search: { selectedSessions: chosen.map(({ id }) => id).join(",") },
    });
  const oldestFirst = (list.data?.experiments ?? [])
    .filter(({ id }) => selected.has(id))
    .sort((a, b) => a.createdAt - b.createdAt);
  return (
    <>
      <QueryView query={list}>
        {({ experiments }) => (
          <Table
            label="Experiments"
            rows={experiments}
            columns={columnsFor(experiments)}
            rowKey={({ id }) => id}
            onOpen={(row) => open([row])}
            selection={{ selected, onChange: setSelected }}
            empty={
              <EmptyState icon={FlaskConical} title="No experiments here">
                Pass this dataset's name to the SDK's evaluate().
              </EmptyState>
            }
          />
        )}
      </QueryView>
      {oldestFirst.length > 0 && (
        <SelectionBar count={oldestFirst.length} onClear={() => setSelected(new Set())}>
          <Button
            icon={Columns2}
            title={`Select 2 to ${limits.experimentsCompared}. The oldest is the baseline.`}
            disabled={oldestFirst.length < 2 || oldestFirst.length > limits.experimentsCompared}
            onClick={() => open(oldestFirst)}
          >
            Compare
          </Button>
        </SelectionBar>
      )}
    </>
  );
}
