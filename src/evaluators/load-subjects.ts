import type { Scope } from "../access/context.ts";
import { attachmentsOf } from "../datasets/attachments.ts";
import type { Example } from "../datasets/tables.ts";
import { feedbackByRun } from "../feedback/feedback.ts";
import { distinct, groupBy, indexBy } from "../lib/collections.ts";
import { parseTime } from "../lib/time.ts";
import { experimentVersion } from "../runs/projects/experiment-version.ts";
import { projectsOfRuns } from "../runs/projects/projects.ts";
import { loadRuns } from "../runs/query/find.ts";
import { readPayloads } from "../runs/storage/payloads.ts";
import type { Run } from "../runs/tables.ts";
import type { Attachment, LoadedRun, Needs, Subject } from "./subject.ts";

async function withPayloads({ db }: Scope, runs: Run[]): Promise<LoadedRun[]> {
  const payloads = await readPayloads(db.read, runs, ["inputs", "outputs", "extra", "error"]);
  return runs.map((run, index) => ({ run, payloads: payloads[index] ?? {} }));
}

/** In the order of `runs`, whose payloads must fit in memory together. */
export async function loadSubjects(scope: Scope, runs: Run[], needs: Needs): Promise<Subject[]> {
  const loaded = await withPayloads(scope, runs);
  const examples = await examplesOf(scope, loaded);
  const subjects = loaded.map((one, index): Subject => ({ ...one, example: examples[index] ?? null }));
  if (needs.trace) await addTraces(scope, subjects);
  if (needs.attachments) await addAttachments(scope, subjects);
  if (needs.scores) {
    const scores = await feedbackByRun(
      scope,
      runs.map(({ id }) => id),
    );
    for (const subject of subjects) subject.scores = scores.get(subject.run.id) ?? [];
  }
  return subjects;
}

/** Null if the thread has no finished turn. */
export async function loadThread(
  scope: Scope,
  project: number,
  threadId: string,
  needs: Needs,
): Promise<Subject | null> {
  const roots = await loadRuns(scope.db.read, scope.workspace, {
    projects: [project],
    threadIds: [threadId],
    isRoot: true,
  });
  const finished = roots.filter(({ endTime }) => endTime !== null);
  const [last] = await loadSubjects(scope, finished.slice(-1), needs);
  return last ? { ...last, turns: await withPayloads(scope, finished) } : null;
}

/** Each example as the run saw it: the SDKs note its version on the run, and the dataset's on the experiment. */
async function examplesOf(scope: Scope, loaded: LoadedRun[]): Promise<(Example | undefined)[]> {
  const ids = distinct(loaded.map(({ run }) => run.exampleId));
  if (ids.length === 0) return [];
  const [rows, projects] = await Promise.all([
    scope.db.read
      .selectFrom("examples")
      .selectAll()
      .where("id", "in", ids)
      .where("workspace", "=", scope.workspace)
      .orderBy("validFrom")
      .execute(),
    projectsOfRuns(
      scope,
      loaded.map(({ run }) => run),
    ),
  ]);
  const versionsOf = groupBy(rows, ({ id }): string | null => id);
  return loaded.map(({ run, payloads }) => {
    const versions = versionsOf.get(run.exampleId) ?? [];
    if (versions.length < 2) return versions[0];
    const project = projects.get(run.project);
    const noted = parseTime(JSON.parse(payloads.extra ?? "{}").metadata?.example_version);
    const asOf = noted ?? (project && experimentVersion(project)) ?? run.endTime ?? run.startTime;
    return versions.findLast(({ validFrom }) => validFrom <= asOf) ?? versions[0];
  });
}

async function addTraces(scope: Scope, subjects: Subject[]): Promise<void> {
  const traceIds = distinct(subjects.map(({ run }) => run.traceId));
  const members = await withPayloads(scope, await loadRuns(scope.db.read, scope.workspace, { traceIds }));
  const traces = groupBy(members, ({ run }) => run.traceId);
  for (const subject of subjects)
    subject.trace = traces.get(subject.run.traceId)?.filter(({ run }) => run.id !== subject.run.id);
}

async function addAttachments({ db, workspace }: Scope, subjects: Subject[]): Promise<void> {
  const listed = subjects.map(({ example }) => (example ? attachmentsOf(example) : []));
  const stored = db.read
    .selectFrom("attachments")
    .selectAll()
    .where("workspace", "=", workspace)
    .orderBy("name");
  const [ofRuns, ofExamples] = await Promise.all([
    stored
      .where(
        "runId",
        "in",
        subjects.map(({ run }) => run.id),
      )
      .execute(),
    stored
      .where(
        "id",
        "in",
        listed.flat().map(({ id }) => id),
      )
      .execute(),
  ]);
  const [byRun, byId] = [groupBy(ofRuns, ({ runId }) => runId), indexBy(ofExamples, ({ id }) => id)];
  for (const [index, subject] of subjects.entries()) {
    subject.attachments = byRun.get(subject.run.id) ?? [];
    subject.exampleAttachments = listed[index]?.flatMap(({ id, name }): Attachment | [] => {
      const row = byId.get(id);
      return row ? { ...row, name } : [];
    });
  }
}
