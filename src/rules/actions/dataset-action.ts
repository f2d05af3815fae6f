import { v5 as idFromName } from "uuid";
import { z } from "zod";
import type { Scope } from "../../access/context.ts";
import { getDataset } from "../../datasets/datasets.ts";
import { copyFromRuns, type RunCopy } from "../../datasets/from-runs.ts";
import { examplesById } from "../../datasets/read-examples.ts";
import { splitName } from "../../datasets/splits.ts";
import { createExamples } from "../../datasets/write-examples.ts";
import { feedbackByRun } from "../../feedback/feedback.ts";
import { RequestError } from "../../lib/errors.ts";
import { asObject, parseJson } from "../../lib/json.ts";
import { reference } from "../../lib/schemas.ts";
import type { Jobs } from "../../queue/job-worker.ts";
import { logActions } from "./log.ts";

export const datasetAction = z.object({
  dataset: reference,
  split: splitName.nullish(),
  outputs: z
    .enum(["none", "run", "correction"])
    .default("none")
    .describe(
      "What becomes the reference. None by default: a rule often picks runs because their output was bad",
    ),
});

type DatasetAction = z.output<typeof datasetAction>;

interface Addition {
  rule: number;
  runIds: string[];
  action: DatasetAction;
}

declare module "../../queue/jobs.ts" {
  interface JobKinds {
    addToDataset: Addition;
  }
}

export async function checkDatasetAction(scope: Scope, action: DatasetAction): Promise<DatasetAction> {
  return { ...action, dataset: (await getDataset(scope, action.dataset)).id };
}

/** An example's id follows from its dataset and run, so a run is added once, even after its example is deleted. */
async function add(scope: Scope, action: DatasetAction, runIds: string[]): Promise<void> {
  const dataset = await getDataset(scope, action.dataset);
  const feedback = action.outputs === "correction" ? await feedbackByRun(scope, runIds) : null;
  const isOutputs = (text: string): boolean =>
    Object.keys(asObject(parseJson(text))).some((key) => key !== "score" && key !== "few_shot_explanation");
  const copies = runIds.map((runId): RunCopy & { id: string } => ({
    id: idFromName(`${dataset.id} ${runId}`, idFromName.URL),
    sourceRunId: runId,
    splits: action.split ? [action.split] : undefined,
    outputs:
      feedback?.get(runId)?.findLast(({ correction }) => correction && isOutputs(correction))?.correction ??
      undefined,
    copy: { inputs: true, outputs: action.outputs === "run", attachments: true },
  }));
  const present = await examplesById(
    scope.db.read,
    scope.workspace,
    copies.map(({ id }) => id),
  );
  const fresh = copies.filter(({ id }) => !present.has(id));
  if (fresh.length > 0) await createExamples(scope, dataset, await copyFromRuns(scope, fresh));
}

/** A run that the dataset refuses fails alone. */
async function addEach(
  scope: Scope,
  action: DatasetAction,
  runIds: string[],
): Promise<{ runId: string; error: string | null }[]> {
  try {
    await add(scope, action, runIds);
    return runIds.map((runId) => ({ runId, error: null }));
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    if (runIds.length === 1) return runIds.map((runId) => ({ runId, error: error.message }));
    const half = Math.ceil(runIds.length / 2);
    return [
      ...(await addEach(scope, action, runIds.slice(0, half))),
      ...(await addEach(scope, action, runIds.slice(half))),
    ];
  }
}

export async function addToDataset(scope: Scope, { payloads, finish }: Jobs<Addition>): Promise<void> {
  const { rule, runIds, action } = payloads[0] as Addition;
  const results = await addEach(scope, action, runIds);
  await finish((tx) => logActions(tx, rule, "dataset", results));
}
