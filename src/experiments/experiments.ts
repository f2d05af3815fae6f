import type { Scope } from "../access/context.ts";
import { getDataset } from "../datasets/datasets.ts";
import { whereExamples } from "../datasets/read-examples.ts";
import type { Dataset } from "../datasets/tables.ts";
import { invalid } from "../lib/errors.ts";
import { asList, asObject, type JsonObject, parseJson } from "../lib/json.ts";
import { experimentVersion } from "../runs/projects/experiment-version.ts";
import { getProject } from "../runs/projects/projects.ts";
import type { Project } from "../runs/tables.ts";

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

/** Newest first. */
export function listExperiments({ db, workspace }: Scope, dataset: Dataset): Promise<Experiment[]> {
  const rows = db.read
    .selectFrom("projects")
    .selectAll()
    .where("datasetId", "=", dataset.id)
    .where("workspace", "=", workspace);
  return rows.orderBy("createdAt", "desc").orderBy("serial", "desc").execute() as Promise<Experiment[]>;
}

export const metadataOf = ({ extra }: Experiment): JsonObject =>
  asObject(asObject(parseJson(extra)).metadata);

/** Until its sender names a version, an experiment is pinned to the one that was current when it began. */
export const pinnedVersion = (experiment: Experiment): number =>
  experimentVersion(experiment) ?? experiment.registeredAt;

/** What its sender said that it would run, else the examples of its version and splits. */
export async function expectedExamples(
  { db }: Scope,
  dataset: Dataset,
  experiment: Experiment,
): Promise<number> {
  if (experiment.exampleCount !== null) return experiment.exampleCount;
  const splits = asList(metadataOf(experiment).dataset_splits).map(String);
  const pinned = whereExamples({ dataset: dataset.serial, asOf: pinnedVersion(experiment), splits });
  const { count } = await db.read
    .selectFrom("examples")
    .select(({ fn }) => fn.countAll<number>().as("count"))
    .where(pinned)
    .executeTakeFirstOrThrow();
  return count;
}

/** A backfill that is still finding its runs counts as one. */
export async function countPending({ db }: Scope, experiments: Experiment[]): Promise<number> {
  const projects = experiments.map(({ serial }) => serial);
  const sources = experiments.flatMap(({ id, datasetId }) => [id, datasetId]);
  const rules = db.read
    .selectFrom("rules")
    .select("serial")
    .where("sourceId", "in", sources)
    .where("isEnabled", "=", 1);
  const counts = await Promise.all([
    db.read
      .selectFrom("evaluations")
      .select(({ fn }) => fn.countAll<number>().as("count"))
      .where("project", "in", projects)
      .where("rule", "in", rules)
      .where("status", "=", "waiting")
      .executeTakeFirstOrThrow(),
    db.read
      .selectFrom("backfills")
      .select(({ fn }) => fn.countAll<number>().as("count"))
      .where("rule", "in", rules)
      .where("scannedAt", "is", null)
      .where("cancelledAt", "is", null)
      .executeTakeFirstOrThrow(),
  ]);
  return counts[0].count + counts[1].count;
}
