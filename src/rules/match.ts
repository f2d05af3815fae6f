/** Decides which rules a run meets, with the same SQL that lists use. */
import { sql } from "kysely";
import type { Sql } from "../db/tables.ts";
import { distinct, groupBy } from "../lib/collections.ts";
import { whereRuns } from "../runs/query/find.ts";
import type { Run } from "../runs/tables.ts";
import type { Match } from "./admit.ts";
import { type Criteria, criteriaKey, selectionOf } from "./selection.ts";
import type { Rule } from "./tables.ts";

/** A rule, with one project whose new runs it takes. */
export type Watcher = Rule & { watched: number };

export async function watchersOf(handle: Sql, runs: { project: number | null }[]): Promise<Watcher[]> {
  const projects = distinct(runs.map(({ project }) => project));
  if (projects.length === 0) return [];
  return handle
    .selectFrom("projects")
    .innerJoin("rules", (join) =>
      join.on(sql<boolean>`rules.source_id in (projects.id, projects.dataset_id)`),
    )
    .selectAll("rules")
    .select("projects.serial as watched")
    .where("projects.serial", "in", projects)
    .where(
      sql<boolean>`(rules.project = projects.serial or (rules.dataset is not null and rules.since <= projects.registered_at))`,
    )
    .where(
      sql<boolean>`rules.workspace = projects.workspace and rules.is_enabled = 1 and rules.deleted_at is null and rules.kind <> 'fallback'`,
    )
    .execute();
}

async function passing(handle: Sql, workspace: number, criteria: Criteria, runs: Run[]): Promise<Run[]> {
  const selection = selectionOf(criteria);
  const candidates = selection.isRoot ? runs.filter(({ isRoot }) => isRoot) : runs;
  if (candidates.length === 0 || !(selection.filter ?? selection.traceFilter ?? selection.treeFilter))
    return candidates;
  const where = await whereRuns(handle, workspace, { ...selection, ids: candidates.map(({ id }) => id) });
  const passed = new Set(
    (await handle.selectFrom("runs").select("id").where(where).execute()).map(({ id }) => id),
  );
  return candidates.filter(({ id }) => passed.has(id));
}

/** Rules with the same filters share one query. */
export async function match(handle: Sql, watchers: Watcher[], runs: Run[]): Promise<Match[]> {
  const byProject = groupBy(runs, ({ project }) => project);
  const alike = groupBy(watchers, (watcher) => `${watcher.watched} ${criteriaKey(watcher)}`);
  const matches = Array.from(alike.values(), async (rules) => {
    const first = rules[0] as Watcher;
    const passed = await passing(handle, first.workspace, first, byProject.get(first.watched) ?? []);
    return rules.map((rule) => ({ rule, runs: passed }));
  });
  return (await Promise.all(matches)).flat();
}
