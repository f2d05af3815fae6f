/** How rules hear of scores. An ordinary rule takes a run once, and composites form no cycle, so nothing can loop. */
import { sql } from "kysely";
import type { Scope } from "../access/context.ts";
import { isOneOf } from "../db/filter-sql.ts";
import type { Sql } from "../db/tables.ts";
import type { ChangedScore } from "../feedback/changes.ts";
import { distinct } from "../lib/collections.ts";
import { leavesOf } from "../lib/filter/filter.ts";
import type { Jobs } from "../queue/job-worker.ts";
import { loadRuns } from "../runs/query/find.ts";
import { admit } from "./admit.ts";
import { match, watchersOf } from "./match.ts";
import { runsOfEndedTraces } from "./on-runs.ts";
import { requeue } from "./requeue.ts";
import { canMatch, readsScores, selectionOf } from "./selection.ts";
import { evaluationId, type Rule } from "./tables.ts";

/** A composite's rule takes the runs that have any of its parts. */
export const filterForParts = (keys: string[]): string => `in(feedback_key, ${JSON.stringify(keys)})`;

function partsOf(rule: Rule): unknown[] {
  const { filter } = selectionOf(rule);
  const tests = (filter ? leavesOf(filter) : []).flatMap((leaf) =>
    leaf.kind === "entry" ? leavesOf(leaf.test) : [],
  );
  return tests.flatMap((test) => (test.kind === "comparison" ? test.values : []));
}

async function anyRuleReadsScores(handle: Sql, workspace: number): Promise<boolean> {
  const filters = sql`coalesce(filter, '') || coalesce(trace_filter, '') || coalesce(tree_filter, '')`;
  const live = handle
    .selectFrom("rules")
    .select("serial")
    .where("workspace", "=", workspace)
    .where("deletedAt", "is", null);
  return (await live.where(sql<boolean>`lower(${filters}) like '%feedback%'`).limit(1).execute()).length > 0;
}

export async function followScores(tx: Sql, workspace: number, changes: ChangedScore[]): Promise<void> {
  if (changes.length === 0 || !(await anyRuleReadsScores(tx, workspace))) return;
  const scored = await loadRuns(tx, workspace, { ids: distinct(changes.map(({ runId }) => runId)) });
  const watchers = (await watchersOf(tx, scored)).filter(readsScores);
  for (const rule of watchers.filter(({ kind }) => kind === "composite")) {
    const parts = partsOf(rule);
    const stale = changes
      .filter(({ key }) => parts.includes(key))
      .map(({ runId }) => evaluationId(runId, rule));
    if (stale.length > 0) await requeue(tx, isOneOf(sql`id`, stale), { isBackfill: false });
  }

  const onTraces = watchers.filter(({ traceFilter, treeFilter }) => traceFilter || treeFilter);
  const onRuns = watchers.filter((rule) => !onTraces.includes(rule));
  await admit(tx, await match(tx, onRuns, scored.filter(canMatch)));
  if (onTraces.length === 0) return;
  const members = await runsOfEndedTraces(tx, workspace, distinct(scored.map(({ traceId }) => traceId)));
  await admit(tx, await match(tx, onTraces, members));
}

export function followAnnouncedScores({ workspace }: Scope, { finish }: Jobs<ChangedScore[]>): Promise<void> {
  return finish((tx, payloads) => followScores(tx, workspace, payloads.flat()));
}
