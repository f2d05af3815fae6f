import { sql } from "kysely";
import type { Scope } from "../access/context.ts";
import { getDataset } from "../datasets/datasets.ts";
import { type ExampleSelection, whereExamples } from "../datasets/read-examples.ts";
import type { Dataset } from "../datasets/tables.ts";
import { invalid } from "../lib/errors.ts";
import { asList, asObject, type JsonObject, parseJson } from "../lib/json.ts";
import { keyedJobId } from "../queue/jobs.ts";
import { experimentVersion } from "../runs/projects/experiment-version.ts";
import { getProject } from "../runs/projects/projects.ts";
import type { Project } from "../runs/tables.ts";
import { countQueuedRuns } from "./runner/jobs.ts";

export type Experiment = Project & { datasetId: string };

export async function getExperiment(scope: Scope, reference: string): Promise<Experiment> {
  const project = await getProject(scope, reference);
  if (project.datasetId === null)
    throw invalid(`"${project.name}" is a tracing project, not an experiment on a dataset`);
  return project as Experiment;
}

/** They must share a dataset, because results are paired by example. */
export async function getExperiments(
  scope: Scope,
  references: string[],
): Promise<{ experiments: Experiment[]; dataset: Dataset }> {
  const experiments = await Promise.all(references.map((reference) => getExperiment(scope, reference)));
  const [first] = experiments as [Experiment];
  const other = experiments.find(({ datasetId }) => datasetId !== first.datasetId);
  if (other)
    throw invalid(
      `"${first.name}" and "${other.name}" ran on different datasets, so their rows cannot be paired`,
    );
  return { experiments, dataset: await getDataset(scope, first.datasetId) };
}

/** Newest first. Without a dataset, those of all. */
export function listExperiments({ db, workspace }: Scope, dataset?: Dataset): Promise<Experiment[]> {
  const rows = db.read
    .selectFrom("projects")
    .selectAll()
    .where("datasetId", dataset ? "=" : "is not", dataset?.id ?? null)
    .where("workspace", "=", workspace);
  return rows.orderBy("createdAt", "desc").orderBy("serial", "desc").execute() as Promise<Experiment[]>;
}

export const metadataOf = ({ extra }: Experiment): JsonObject =>
  asObject(asObject(parseJson(extra)).metadata);

/** Until its sender names a version, an experiment is pinned to the one that was current when it began. */
export const pinnedVersion = (experiment: Experiment): number =>
  experimentVersion(experiment) ?? experiment.registeredAt;

export const pinnedExamples = (dataset: Dataset, experiment: Experiment): ExampleSelection => ({
  dataset: dataset.serial,
  asOf: pinnedVersion(experiment),
  splits: asList(metadataOf(experiment).dataset_splits).map(String),
});

export async function pinnedExampleIds({ db }: Scope, selection: ExampleSelection): Promise<string[]> {
  const rows = await db.read
    .selectFrom("examples")
    .select("id")
    .where(whereExamples(selection))
    .orderBy("position")
    .execute();
  return rows.map(({ id }) => id);
}

/** What its sender said that it would run, else the examples of its version and splits. */
export async function expectedExamples(
  { db }: Scope,
  dataset: Dataset,
  experiment: Experiment,
): Promise<number> {
  if (experiment.exampleCount !== null) return experiment.exampleCount;
  const { count } = await db.read
    .selectFrom("examples")
    .select(({ fn }) => fn.countAll<number>().as("count"))
    .where(whereExamples(pinnedExamples(dataset, experiment)))
    .executeTakeFirstOrThrow();
  return count;
}

/**
 * Runs that the server has still to make, traces that have still to settle, and scores to come. They are read in
 * that order, which is how work moves on. A backfill that is still finding its runs counts as one.
 */
export async function countPending({ db, workspace }: Scope, experiments: Experiment[]): Promise<number> {
  const projects = experiments.map(({ serial }) => serial);
  const sources = experiments.flatMap(({ id, datasetId }) => [id, datasetId]);
  const rules = db.read
    .selectFrom("rules")
    .select("serial")
    .where("sourceId", "in", sources)
    .where("isEnabled", "=", 1);
  const count = sql<number>`count(*)`.as("count");
  const stages = [
    db.read
      .selectFrom("runs")
      .select(count)
      .where("project", "in", projects)
      .where(sql<boolean>`is_root = 1`)
      .where(
        sql<boolean>`exists (select 1 from jobs where jobs.id = ${keyedJobId("matchTrace", workspace, "")} || runs.trace_id)`,
      ),
    db.read
      .selectFrom("backfills")
      .select(count)
      .where("rule", "in", rules)
      .where("scannedAt", "is", null)
      .where("cancelledAt", "is", null),
    db.read
      .selectFrom("evaluations")
      .select(count)
      .where("project", "in", projects)
      .where("rule", "in", rules)
      .where("status", "=", "waiting"),
  ];
  let pending = 0;
  for (const experiment of experiments) pending += await countQueuedRuns(db.read, experiment);
  for (const stage of stages) pending += (await stage.executeTakeFirstOrThrow()).count;
  return pending;
}
