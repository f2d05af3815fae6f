/** Past subjects to try an evaluator on. */
import { sql } from "kysely";
import { z } from "zod";
import type { Scope } from "../../access/context.ts";
import { loadSubjects, loadThread } from "../../evaluators/load-subjects.ts";
import type { Needs, Subject } from "../../evaluators/subject.ts";
import { indexBy } from "../../lib/collections.ts";
import { notFound } from "../../lib/errors.ts";
import { id } from "../../lib/schemas.ts";
import { loadRuns, scanRuns, whereRuns } from "../../runs/query/find.ts";
import { inPortions } from "../../runs/storage/payloads.ts";
import type { Run } from "../../runs/tables.ts";
import { subjectIdOf } from "../admit.ts";
import { type Criteria, canMatch, selectionOf } from "../selection.ts";
import { criteriaInput } from "../settings.ts";
import { getSource, projectsOf, type Source, sourceInput } from "../source.ts";

/** A rule, or what would be one. */
export type Reach = Source & Criteria;

export const reachInput = sourceInput.extend(criteriaInput.shape);

export async function toReach(scope: Scope, input: z.output<typeof reachInput>): Promise<Reach> {
  const { kind = "run", filter = null, traceFilter = null, treeFilter = null } = input;
  return { ...(await getSource(scope, input)), kind, filter, traceFilter, treeFilter };
}

export const mostTried = 100;

export const candidatesInput = reachInput.extend({
  runs: z.array(id).min(1).max(mostTried).optional().describe("These runs, in place of a source's newest"),
  limit: z.int().min(1).max(mostTried).default(20),
});

export async function findCandidates(scope: Scope, input: z.output<typeof candidatesInput>): Promise<Run[]> {
  if (!input.runs) return newestMatches(scope, await toReach(scope, input), input.limit);
  const found = indexBy(await loadRuns(scope.db.read, scope.workspace, { ids: input.runs }), (run) => run.id);
  return input.runs.map((runId) => {
    const run = found.get(runId);
    if (!run) throw notFound(`Run ${runId}`);
    return run;
  });
}

const mostScanned = 5000;

/** For a thread rule, one turn of each thread. */
export async function newestMatches({ db, workspace }: Scope, reach: Reach, limit: number): Promise<Run[]> {
  const found = new Map<string, Run>();
  let scanned = 0;
  const selection = { ...selectionOf(reach), projects: await projectsOf(db.read, reach) };
  for await (const runs of scanRuns(db.read, workspace, selection, { size: 2 * limit })) {
    for (const run of runs.filter(canMatch)) {
      const subject = subjectIdOf(reach, run);
      if (!found.has(subject) && (reach.kind !== "thread" || run.threadId !== null)) found.set(subject, run);
    }
    scanned += runs.length;
    if (found.size >= limit || scanned >= mostScanned) break;
  }
  return [...found.values()].slice(0, limit);
}

/** A portion at a time, in the order of `runs`. */
export async function* subjectsFor(
  scope: Scope,
  runs: Run[],
  kind: Criteria["kind"] | undefined,
  needs: Needs,
): AsyncGenerator<Subject[]> {
  for (const portion of inPortions(runs)) {
    const subjects = await loadSubjects(scope, portion, needs);
    yield await Promise.all(
      subjects.map(async (subject) => {
        const { project, threadId } = subject.run;
        return (
          (kind === "thread" && threadId !== null && (await loadThread(scope, project, threadId, needs))) ||
          subject
        );
      }),
    );
  }
}

/** How many subjects match in a range of start times, and when the first of them started. */
export async function countMatches(
  { db, workspace }: Scope,
  reach: Reach,
  range: { from?: number; to?: number; projects?: number[] },
): Promise<{ count: number; first: number | null }> {
  const projects = range.projects ?? (await projectsOf(db.read, reach));
  const where = await whereRuns(db.read, workspace, { ...selectionOf(reach), ...range, projects });
  const { rows } = await sql<{ count: number; first: number | null }>`
    select count(${sql.raw(reach.kind === "thread" ? "distinct thread_id" : "*")}) as count, min(start_time) as first
    from runs where ${where} and end_time is not null and is_judge_trace = 0`.execute(db.read);
  return rows[0] ?? { count: 0, first: null };
}
