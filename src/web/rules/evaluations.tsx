import { Inbox } from "lucide-react";
import { type ReactNode, useState } from "react";
import { usePages } from "../frame/use-pages.ts";
import { RunScore } from "../traces/run-parts.tsx";
import { Button } from "../ui/button.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { textColumn, timeColumn, unsorted } from "../ui/common-columns.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { formatCost } from "../ui/format.ts";
import { Row } from "../ui/layout.tsx";
import { EmptyState, QueryView } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import {
  type Evaluation,
  ledgerRefreshMs,
  outcomes,
  type Rule,
  ruleRoute,
  useSetRuleParameters,
} from "./rule.ts";
import { OutcomeBadge } from "./rule-parts.tsx";

function columnsOf(evaluatorId: string | undefined): Column<Evaluation>[] {
  const result = ({ run, reason }: Evaluation): ReactNode =>
    reason ? (
      <span title={reason}>{reason}</span>
    ) : (
      <Row gap={1}>
        {run?.scores
          .filter(({ sourceId }) => sourceId === evaluatorId)
          .map((score) => (
            <RunScore key={score.id} named score={score} />
          ))}
      </Row>
    );
  return [
    { id: "status", header: "Outcome", width: 120, cell: ({ status }) => <OutcomeBadge status={status} /> },
    textColumn("Input", ({ run }) => run?.inputPreview ?? null),
    textColumn("Output", ({ run }) => run?.outputPreview ?? null),
    { id: "result", header: "Scores or reason", width: 220, grow: 3, cell: result },
    {
      id: "log",
      header: "Log",
      width: 70,
      cell: ({ log }) => log && <LogButton log={log} />,
    },
    { id: "cost", header: "Cost", width: 100, align: "end", cell: ({ costUsd }) => formatCost(costUsd) },
    unsorted(timeColumn("Started", ({ run }) => run?.startTime ?? null)),
  ];
}

function LogButton({ log }: { log: string }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button size="small" variant="ghost" onClick={() => setOpen(true)}>
        Read
      </Button>
      {open && (
        <Dialog wide title="What the evaluator printed" onClose={() => setOpen(false)}>
          <CodeBlock code={log} />
        </Dialog>
      )}
    </>
  );
}

/** The runs behind the ledger's chosen number. */
export function Evaluations({ rule, from }: { rule: Rule; from: number | undefined }): ReactNode {
  const { status, run } = ruleRoute.useSearch();
  const set = useSetRuleParameters();
  const evaluations = usePages(
    "rules.evaluations",
    { rule: rule.id, from, status: outcomes.find(({ value }) => value === status)?.value, limit: 100 },
    {
      rows: (page) => page.evaluations,
      next: ({ nextCursor }) => nextCursor !== null && { cursor: nextCursor },
      refresh: 2 * ledgerRefreshMs,
    },
  );
  const empty = (
    <EmptyState icon={Inbox} title="No runs here">
      {!status && "A rule takes what arrives after it is attached. Backfill it to take past runs."}
    </EmptyState>
  );
  return (
    <QueryView query={evaluations} empty={empty}>
      {(rows) => (
        <Table
          label="Matched runs"
          rows={rows}
          columns={columnsOf(rule.evaluator?.id)}
          rowKey={({ runId }) => runId}
          activeKey={run}
          onOpen={({ runId }) => set({ run: runId, step: undefined })}
          paging={evaluations}
        />
      )}
    </QueryView>
  );
}
