/** What a rule does with a sampled run, beside scoring it. Each action is a job, queued once for each run. */
import { z } from "zod";
import type { Context } from "../../access/context.ts";
import type { Sql } from "../../db/tables.ts";
import { enqueue } from "../../queue/jobs.ts";
import type { Run } from "../../runs/tables.ts";
import type { Rule } from "../tables.ts";
import { checkDatasetAction, datasetAction } from "./dataset-action.ts";

export const ruleActions = z.object({ dataset: datasetAction.nullish() });

export type Actions = z.output<typeof ruleActions>;

/** Checks what the actions refer to, and returns them as they are stored. */
export async function settleActions(context: Context, { dataset }: Actions): Promise<Actions> {
  return { dataset: dataset && (await checkDatasetAction(context, dataset)) };
}

export async function fireActions(tx: Sql, rule: Rule, runs: Run[]): Promise<void> {
  if (runs.length === 0) return;
  const { dataset }: Actions = JSON.parse(rule.actions);
  const fired = { rule: rule.serial, runIds: runs.map(({ id }) => id) };
  if (dataset)
    await enqueue(tx, rule.workspace, "addToDataset", [{ payload: { ...fired, action: dataset } }]);
}
