/** Runs an evaluator on past subjects and stores no score. A judge's calls are still traced, and count as spend. */
import { z } from "zod";
import type { Scope } from "../../access/context.ts";
import type { Version } from "../../evaluators/evaluator.ts";
import { prepareSpans } from "../../evaluators/judge/spans.ts";
import { openEvaluator } from "../../evaluators/kinds.ts";
import { faults, type Outcome } from "../../evaluators/outcome.ts";
import type { Needs, Subject } from "../../evaluators/subject.ts";
import { storeRuns } from "../../runs/storage/store.ts";
import type { Run } from "../../runs/tables.ts";
import { runSummary, summarizeRuns } from "../../runs/views.ts";
import { openBudget } from "../../spend/meter.ts";
import type { Criteria } from "../selection.ts";
import { subjectsFor } from "./candidates.ts";

export const outcomeView = z.object({
  status: z.enum(["scored", "skipped", "failed"]),
  scores: z.array(
    z.object({
      key: z.string(),
      score: z.number().nullable(),
      value: z.unknown().optional(),
      comment: z.string().nullish(),
    }),
  ),
  fault: z.enum(faults).nullable(),
  reason: z.string().nullable(),
  log: z.string().nullable(),
  costUsd: z.number().nullable(),
  evaluatorRunId: z.string().nullable(),
});

export const trialResult = outcomeView.extend({ run: runSummary });

export type TrialResult = z.output<typeof trialResult>;

/** Nothing waits in a trial, so an outage is the infrastructure's failure. */
export function viewOutcome(outcome: Outcome): z.output<typeof outcomeView> {
  const rest = {
    log: outcome.log || null,
    costUsd: outcome.costUsd ?? null,
    evaluatorRunId: outcome.spans?.at(-1)?.id ?? null,
  };
  if (outcome.status === "scored")
    return { status: "scored", scores: outcome.scores, fault: null, reason: null, ...rest };
  if (outcome.status === "skipped")
    return { status: "skipped", scores: [], fault: null, reason: outcome.reason, ...rest };
  return {
    status: "failed",
    scores: [],
    fault: outcome.status === "failed" ? outcome.fault : "infrastructure",
    reason: outcome.reason,
    ...rest,
  };
}

export const trialAccount = "test";

export async function openTrial(
  scope: Scope,
  version: Version,
): Promise<{ needs: Needs; evaluate(subjects: Subject[]): Promise<Outcome[]> }> {
  const evaluator = await openEvaluator(scope, version, () =>
    openBudget(scope, { account: trialAccount, evaluatorId: version.evaluatorId }),
  );
  return {
    needs: evaluator.needs,
    async evaluate(subjects) {
      const outcomes = await Promise.all(subjects.map((subject) => evaluator.evaluate(subject)));
      const spans = await prepareSpans(
        scope,
        outcomes.flatMap((outcome) => outcome.spans ?? []),
      );
      if (spans) await scope.db.write((tx) => storeRuns(tx, spans));
      return outcomes;
    },
  };
}

export async function tryOn(
  scope: Scope,
  version: Version,
  runs: Run[],
  kind?: Criteria["kind"],
): Promise<TrialResult[]> {
  const trial = await openTrial(scope, version);
  const results: TrialResult[] = [];
  for await (const subjects of subjectsFor(scope, runs, kind, trial.needs)) {
    const [outcomes, summaries] = await Promise.all([
      trial.evaluate(subjects),
      summarizeRuns(
        scope,
        subjects.map(({ run }) => run),
      ),
    ]);
    for (const [index, { run }] of subjects.entries()) {
      const summary = summaries.find(({ id }) => id === run.id);
      if (summary) results.push({ run: summary, ...viewOutcome(outcomes[index] as Outcome) });
    }
  }
  return results;
}
