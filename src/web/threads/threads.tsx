import type { ReactNode } from "react";
import { equals } from "../../lib/filter/write.ts";
import type { Output } from "../frame/api.ts";
import { usePages } from "../frame/use-pages.ts";
import { FilterBar, NoMatches } from "../run-list/filter-bar.tsx";
import { FilterBy } from "../run-list/filter-by.tsx";
import { OpenDetail } from "../run-list/open-detail.tsx";
import { projectRoute, useSelection, useSetProjectParameters } from "../run-list/parameters.ts";
import { textColumn } from "../ui/common-columns.tsx";
import { missing } from "../ui/missing.tsx";
import { QueryView } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { scoreColumns, totalColumns } from "./group-columns.tsx";

const columns: Column<Output<"threads.list">["threads"][number]>[] = [
  { id: "id", header: "Thread", width: 130, cell: ({ id }) => <strong>{id}</strong> },
  textColumn("First input", ({ firstInput }) => firstInput),
  textColumn("Last output", ({ lastOutput }) => lastOutput),
  {
    id: "user",
    header: "User",
    width: 100,
    cell: ({ userId }) =>
      userId === null ? missing : <FilterBy condition={equals("user_id", userId)}>{userId}</FilterBy>,
  },
  ...totalColumns,
];

export function Threads(): ReactNode {
  const { thread } = projectRoute.useSearch();
  const set = useSetProjectParameters();
  const threads = usePages("threads.list", useSelection(), {
    rows: (page) => page.threads,
    next: (page, offset) => page.threads.length > 0 && offset < page.total && { offset },
  });
  return (
    <>
      <FilterBar />
      <QueryView query={threads}>
        {(rows) => (
          <Table
            label="Threads"
            rows={rows}
            columns={[...columns, ...scoreColumns(rows)]}
            rowKey={({ id }) => id}
            activeKey={thread}
            onOpen={({ id }) => set({ thread: id, run: undefined, step: undefined })}
            paging={threads}
            empty={
              <NoMatches>
                Give the traces of one conversation the same <code>thread_id</code> in their metadata.
              </NoMatches>
            }
          />
        )}
      </QueryView>
      <OpenDetail />
    </>
  );
}
