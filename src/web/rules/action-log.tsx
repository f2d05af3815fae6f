import { Inbox } from "lucide-react";
import type { ReactNode } from "react";
import { type Output, useOperation } from "../frame/api.ts";
import { Badge } from "../ui/badge.tsx";
import { timeColumn } from "../ui/common-columns.tsx";
import { EmptyState, QueryView } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { ledgerRefreshMs, useSetRuleParameters } from "./rule.ts";

type Entry = Output<"rules.actionLog">["entries"][number];

const columns: Column<Entry>[] = [
  { id: "action", header: "Action", width: 140, cell: ({ action }) => action },
  { id: "run", header: "Run", width: 300, cell: ({ runId }) => <code>{runId}</code> },
  {
    id: "result",
    header: "Result",
    width: 200,
    grow: 1,
    wrap: true,
    cell: ({ error }) =>
      error ? (
        <>
          <Badge tone="bad">Failed</Badge> {error}
        </>
      ) : (
        "Done"
      ),
  },
  timeColumn("When", ({ createdAt }) => createdAt),
];

export function ActionLog({ rule }: { rule: string }): ReactNode {
  const set = useSetRuleParameters();
  const query = useOperation("rules.actionLog", { rule, limit: 1000 }, { refresh: 2 * ledgerRefreshMs });
  return (
    <QueryView query={query}>
      {({ entries }) => (
        <Table
          label="Action log"
          rows={entries}
          columns={columns}
          rowKey={({ runId, action, createdAt }) => `${runId} ${action} ${createdAt}`}
          onOpen={({ runId }) => set({ run: runId, step: undefined })}
          empty={
            <EmptyState icon={Inbox} title="No action has fired">
              Edit the rule to give it one.
            </EmptyState>
          }
        />
      )}
    </QueryView>
  );
}
