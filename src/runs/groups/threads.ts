/** A thread is the traces whose roots share a thread id. */
import { sql } from "kysely";
import type { Scope } from "../../access/context.ts";
import { groupBy, indexBy } from "../../lib/collections.ts";
import { whereRuns } from "../query/find.ts";
import { compileSelection, type RunSelection } from "../query/selection.ts";
import type { Run } from "../tables.ts";
import { findGroups, type Group, type GroupPaging } from "./groups.ts";

export interface Thread extends Group {
  first: Run;
  last: Run;
}

/** The threads that have a selected trace, latest first. Each is described by all of its turns in `period`. */
export async function findThreads(
  scope: Scope,
  selection: RunSelection,
  { offset, limit }: GroupPaging,
  period: Pick<RunSelection, "from" | "to"> = {},
): Promise<{ threads: Thread[]; total: number }> {
  const { db, workspace } = scope;
  const where = await whereRuns(db.read, workspace, { ...selection, isRoot: true });
  const { rows } = await sql<{ threadId: string; total: number }>`
    select thread_id, count(*) over () as total from runs where ${where} and thread_id is not null
    group by thread_id order by max(start_time) desc, thread_id limit ${limit} offset ${offset}`.execute(
    db.read,
  );
  const threadIds = rows.map(({ threadId }) => threadId);
  const turns: RunSelection = { ...period, projects: selection.projects, threadIds, isRoot: true };

  const [{ groups }, ends] = await Promise.all([
    findGroups(scope, turns, { by: "thread" }, { offset: 0, limit }),
    sql<Run>`
      select * from (
        select runs.*, row_number() over (partition by thread_id order by start_time, id) as turn,
          count(*) over (partition by thread_id) as turns
        from runs where ${compileSelection(workspace, turns)}
      ) as numbered where turn in (1, turns) order by turn`.execute(db.read),
  ]);
  const groupOf = indexBy(groups, ({ key }) => key);
  const endsOf = groupBy(ends.rows, ({ threadId }) => threadId);
  const threads = threadIds.flatMap((id) => {
    const [group, [first, last = first] = []] = [groupOf.get(id), endsOf.get(id)];
    return group && first && last ? { ...group, first, last } : [];
  });
  return { threads, total: rows[0]?.total ?? 0 };
}
