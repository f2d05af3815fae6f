import { distinct } from "../../lib/collections.ts";
import type { Output } from "../frame/api.ts";
import { Cost, Tokens } from "../traces/run-parts.tsx";
import { formatCount } from "../ui/format.ts";
import { ScoreSummary } from "../ui/score-summary.tsx";
import type { Column } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";

type Group = Omit<Output<"users.list">["users"][number], "selection">;

/** The totals of a thread or a user. Each id is the name by which the server sorts. */
export const totalColumns: Column<Group>[] = [
  {
    id: "lastStartTime",
    header: "Last active",
    width: 128,
    cell: ({ lastStartTime }) => <Time value={lastStartTime} />,
  },
  {
    id: "count",
    header: "Traces",
    width: 72,
    align: "end",
    cell: ({ traceCount }) => formatCount(traceCount),
  },
  { id: "errors", header: "Errors", width: 72, align: "end", cell: ({ errors }) => formatCount(errors) },
  {
    id: "totalTokens",
    header: "Tokens",
    width: 80,
    align: "end",
    cell: ({ usage }) => <Tokens usage={usage} />,
  },
  { id: "totalCost", header: "Cost", width: 150, align: "end", cell: ({ usage }) => <Cost usage={usage} /> },
];

export function scoreColumns(groups: Group[]): Column<Group>[] {
  const names = distinct(groups.flatMap(({ scores }) => scores.map(({ name }) => name))).sort();
  return names.map((name) => ({
    id: `score:${name}`,
    header: name,
    width: 230,
    cell: ({ scores }) => <ScoreSummary summary={scores.find((summary) => summary.name === name)} />,
  }));
}
