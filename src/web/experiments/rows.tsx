import { Rows3, X } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import type { Input } from "../frame/api.ts";
import { usePages } from "../frame/use-pages.ts";
import { TracePanel } from "../traces/trace-panel.tsx";
import { Button } from "../ui/button.tsx";
import { pluralize } from "../ui/format.ts";
import { Toolbar } from "../ui/layout.tsx";
import { EmptyState, QueryView } from "../ui/states.tsx";
import { Table } from "../ui/table.tsx";
import type { Lineup, ResultRow } from "./experiment.ts";
import { experimentRoute, useSetExperimentParameters } from "./parameters.ts";
import { rowColumns } from "./row-columns.tsx";
import { RowPanel } from "./row-panel.tsx";
import { Warnings } from "./warnings.tsx";

type RowQuery = Input<"experiments.rows">;

const pageSize = 100;

export function Rows(lineup: Lineup): ReactNode {
  const { metric, only, order, by, slice, row, trace, step } = experimentRoute.useSearch();
  const set = useSetExperimentParameters();
  const query = {
    experiments: lineup.experiments.map(({ id }) => id),
    ...({ metric, only, order } as Pick<RowQuery, "metric" | "only" | "order">),
    slice: by && slice ? { by, value: slice } : undefined,
    limit: pageSize,
  };
  const pages = usePages("experiments.rows", query, {
    rows: ({ rows, total }) => rows.map((one) => ({ ...one, total })),
    next: ({ total }, offset) => offset < total && { offset },
  });
  useOnChange(JSON.stringify(lineup.experiments.map(({ progress }) => progress)), pages.refetch);

  const rows = pages.data ?? [];
  function open({ exampleId, cells }: ResultRow): void {
    const [run, another] = cells.flatMap(({ runs }) => runs);
    set({ row: exampleId, trace: cells.length === 1 && !another ? run?.id : undefined, step: undefined });
  }
  function move(steps: number): void {
    const next = rows[rows.findIndex(({ exampleId }) => exampleId === row) + steps];
    if (next) open(next);
  }
  const hasRowPanel = lineup.comparison !== undefined || lineup.experiments[0].repetitions > 1;
  return (
    <>
      <Warnings {...lineup} folded />
      {(only || query.slice) && (
        <Toolbar>
          {only && (
            <Button icon={X} onClick={() => set({ only: undefined })}>
              {metric} {only}
            </Button>
          )}
          {query.slice && (
            <Button icon={X} onClick={() => set({ slice: undefined })}>
              {by} is {slice}
            </Button>
          )}
          {pages.data && <span className="muted">{pluralize(rows[0]?.total ?? 0, "row")}</span>}
        </Toolbar>
      )}
      <QueryView query={pages}>
        {(loaded) => (
          <Table<ResultRow>
            label="Rows"
            rows={loaded}
            columns={rowColumns(lineup)}
            rowKey={({ exampleId }) => exampleId}
            activeKey={row}
            onOpen={open}
            paging={pages}
            empty={
              <EmptyState icon={Rows3} title="No rows here">
                {only || query.slice
                  ? "Clear the filter to see the others."
                  : "They appear as the experiment runs."}
              </EmptyState>
            }
          />
        )}
      </QueryView>
      {trace ? (
        <TracePanel
          runId={trace}
          stepId={step}
          onStep={(id) => set({ step: id }, { replace: true })}
          onMove={move}
          onClose={() => set({ trace: undefined, step: undefined, row: hasRowPanel ? row : undefined })}
        />
      ) : (
        row && (
          <RowPanel
            key={row}
            {...lineup}
            exampleId={row}
            loaded={rows.find(({ exampleId }) => exampleId === row)}
            onMove={move}
          />
        )
      )}
    </>
  );
}

/** Not on the first render. */
function useOnChange(value: string, act: () => unknown): void {
  const onChange = useEffectEvent(act);
  const last = useRef(value);
  useEffect(() => {
    if (last.current !== value) onChange();
    last.current = value;
  }, [value]);
}
