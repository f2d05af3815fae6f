import { type ReactNode, useState } from "react";
import type { Input } from "../frame/api.ts";
import { usePages } from "../frame/use-pages.ts";
import { FilterBar, NoMatches } from "../run-list/filter-bar.tsx";
import { useSelection, useSetProjectParameters } from "../run-list/parameters.ts";
import { QueryView } from "../ui/states.tsx";
import { Table } from "../ui/table.tsx";
import { scoreColumns, totalColumns } from "./group-columns.tsx";

type Order = NonNullable<Input<"users.list">["order"]>;

export function Users(): ReactNode {
  const set = useSetProjectParameters();
  const [order, setOrder] = useState<Order>("lastStartTime");
  const users = usePages(
    "users.list",
    { ...useSelection(), order },
    {
      rows: (page) => page.users,
      next: (page, offset) => page.users.length > 0 && offset < page.total && { offset },
    },
  );
  return (
    <>
      <FilterBar />
      <QueryView query={users}>
        {(rows) => (
          <Table
            label="Users"
            rows={rows}
            columns={[
              { id: "id", header: "User", width: 180, grow: 1, cell: ({ id }) => <strong>{id}</strong> },
              ...totalColumns.map((column) => ({ ...column, sortable: true })),
              ...scoreColumns(rows),
            ]}
            rowKey={({ id }) => id}
            sort={{ column: order, descending: true }}
            onSortChange={({ column }) => setOrder(column as Order)}
            onOpen={({ selection }) => set({ tab: undefined, runs: undefined, filter: selection.filter })}
            paging={users}
            empty={
              <NoMatches>
                Put a <code>user_id</code> in your traces' metadata to see each user's activity and cost.
              </NoMatches>
            }
          />
        )}
      </QueryView>
    </>
  );
}
