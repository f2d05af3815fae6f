/** The job that runs a prompt on examples, and stores the runs as if an SDK had sent them. */
import type { Scope } from "../../access/context.ts";
import { examplesById } from "../../datasets/read-examples.ts";
import { groupBy } from "../../lib/collections.ts";
import { parseJson } from "../../lib/json.ts";
import { formatTime } from "../../lib/time.ts";
import { ModelError } from "../../models/model-error.ts";
import type { Jobs } from "../../queue/job-worker.ts";
import { matchStoredRuns } from "../../rules/on-runs.ts";
import { findProjects } from "../../runs/projects/projects.ts";
import { type PreparedUpdate, prepareUpdate } from "../../runs/run-update.ts";
import { prepareBatch, storeRuns } from "../../runs/storage/store.ts";
import { openBudget } from "../../spend/meter.ts";
import { type Experiment, pinnedVersion } from "../experiments.ts";
import { mostOutages, retryTime } from "../outages.ts";
import { callPrompt, type PromptCall } from "./call-prompt.ts";
import { keyOf, queueRuns, type RunJob } from "./jobs.ts";
import { targetOf } from "./start.ts";

type Done = PromptCall & { job: RunJob };

async function runAll(scope: Scope, project: number, jobs: RunJob[], signal: AbortSignal): Promise<Done[]> {
  const [experiment] = (await findProjects(scope, "serial", [project])) as Experiment[];
  const target = experiment && (await targetOf(scope, experiment));
  if (!experiment || !target) return [];
  const ids = jobs.map(({ exampleId }) => exampleId);
  const [examples, budget] = await Promise.all([
    examplesById(scope.db.read, scope.workspace, ids, pinnedVersion(experiment)),
    openBudget(scope, { account: "experiment", sourceId: experiment.datasetId }, "default"),
  ]);
  const calls = jobs.flatMap((job) => {
    const example = examples.get(job.exampleId);
    if (!example) return [];
    const options = {
      exampleId: example.id,
      metadata: { example_version: formatTime(example.validFrom) },
      signal,
      isRetry: job.outages > 0,
    };
    return callPrompt(scope, budget, target, parseJson(example.inputs), options).then((call) => ({
      ...call,
      job,
    }));
  });
  return Promise.all(calls);
}

const outageOf = ({ error, job }: Done): ModelError | null =>
  error instanceof ModelError && error.kind === "outage" && job.outages + 1 < mostOutages ? error : null;

export async function runExamples(scope: Scope, { payloads, signal, finish }: Jobs<RunJob>): Promise<void> {
  const { db, workspace } = scope;
  const batches = Array.from(
    groupBy(payloads, ({ project }) => project),
    ([project, jobs]) => runAll(scope, project, jobs, signal),
  );
  const done = (await Promise.all(batches)).flat();
  const updatesOf = (some: Done[]): PreparedUpdate[] =>
    some
      .filter((one) => !outageOf(one))
      .flatMap(({ spans, job }) => spans.map((span) => ({ ...prepareUpdate(span), project: job.project })));
  const batch = await prepareBatch(db, workspace, updatesOf(done));
  await finish(async (tx, held) => {
    const keys = new Set(held.map(keyOf));
    const kept = done.filter(({ job }) => keys.has(keyOf(job)));
    await matchStoredRuns(tx, workspace, await storeRuns(tx, { ...batch, updates: updatesOf(kept) }));
    const retries = kept.flatMap((one) => {
      const [outage, outages] = [outageOf(one), one.job.outages + 1];
      return outage ? { ...one.job, outages, readyAt: retryTime(outages, outage.retryAfterMs) } : [];
    });
    await queueRuns(tx, workspace, retries);
  });
}
