import { z } from "zod";
import { operation } from "../../access/operation.ts";
import { getEvaluator } from "../../evaluators/evaluators.ts";
import { currentVersion } from "../../evaluators/versions.ts";
import { scoreView } from "../../feedback/score-view.ts";
import { invalid } from "../../lib/errors.ts";
import { stringifyJson } from "../../lib/json.ts";
import { reference } from "../../lib/schemas.ts";
import { hour, nowMicros, week } from "../../lib/time.ts";
import { loadRuns } from "../../runs/query/find.ts";
import { attachmentWarnings, checkAttachment } from "../attachment.ts";
import { listEvaluations, readLedger, spanInput, spanOf } from "../ledger.ts";
import { findRules, getRule } from "../rules.ts";
import { ruleSettings } from "../settings.ts";
import { ruleView, viewRule } from "../views.ts";
import {
  candidatesInput,
  countMatches,
  findCandidates,
  mostTried,
  newestMatches,
  reachInput,
  toReach,
} from "./candidates.ts";
import { draftInput, toVersion } from "./draft.ts";
import { filledPrompt, fillPrompts, isJudge, priceOn, priceView } from "./price.ts";
import { type TrialResult, trialResult, tryOn } from "./trial.ts";

const pricedRuns = 20;

const replayed = trialResult.extend({ before: z.array(scoreView), changed: z.boolean() });

function withBefore(result: TrialResult, evaluatorId: string): z.output<typeof replayed> {
  const before = result.run.scores.filter(
    ({ source, sourceId }) => source === "evaluator" && sourceId === evaluatorId,
  );
  const gist = (scores: TrialResult["scores"]): string =>
    [...new Set(scores.map(({ key, score, value }) => stringifyJson([key, score, value ?? null])))]
      .sort()
      .join();
  return { ...result, before, changed: gist(before) !== gist(result.scores) };
}

export const evaluatorTrialOperations = {
  sample: operation({
    summary: "The past runs that a test or a preview would take, newest first",
    permission: "read",
    input: candidatesInput,
    output: z.object({ runIds: z.array(z.string()) }),
    handler: async (context, input) => ({
      runIds: (await findCandidates(context, input)).map(({ id }) => id),
    }),
  }),

  test: operation({
    summary:
      "Try an evaluator, saved or not, on past runs. No score is stored, but a judge is called and paid",
    permission: "write",
    input: draftInput.extend(candidatesInput.shape),
    output: z.object({ results: z.array(trialResult) }),
    handler: async (context, input) => ({
      results: await tryOn(
        context,
        await toVersion(context, input),
        await findCandidates(context, input),
        input.kind,
      ),
    }),
  }),

  preview: operation({
    summary: "A judge's prompt as it would be filled from past runs, with its price. No model is called",
    permission: "write",
    input: draftInput.extend(candidatesInput.shape),
    output: z.object({ model: z.string().nullable(), prompts: z.array(filledPrompt) }),
    async handler(context, input) {
      const version = await toVersion(context, input);
      if (!isJudge(version)) throw invalid("Only a judge has a prompt to preview");
      return {
        model: version.resolved.model ?? null,
        prompts: await fillPrompts(context, version, await findCandidates(context, input), input.kind),
      };
    },
  }),

  replay: operation({
    summary:
      "Before saving an edit, run it on what each of the evaluator's rules scored last, and see which scores change",
    permission: "write",
    input: draftInput.extend({
      evaluator: reference,
      limit: z.int().min(1).max(mostTried).default(10).describe("For each rule"),
    }),
    output: z.object({
      attachments: z.array(z.object({ rule: ruleView, changed: z.number(), results: z.array(replayed) })),
    }),
    async handler(context, input) {
      const [{ id }, version] = [
        await getEvaluator(context, input.evaluator),
        await toVersion(context, input),
      ];
      const attachments = [];
      for (const rule of await findRules(context, { evaluatorIds: [id] })) {
        const { rows } = await listEvaluations(
          context.db.read,
          await spanOf(context, rule),
          ["scored", "failed", "skipped"],
          input.limit,
        );
        const runs = await loadRuns(context.db.read, context.workspace, {
          ids: rows.map(({ runId }) => runId),
        });
        const results = (await tryOn(context, version, runs.reverse(), rule.kind)).map((result) =>
          withBefore(result, id),
        );
        attachments.push({
          rule: await viewRule(context, rule),
          changed: results.filter(({ changed }) => changed).length,
          results,
        });
      }
      return { attachments };
    },
  }),
};

export const ruleTrialOperations = {
  preview: operation({
    summary: "Before saving a rule: how many runs it would match, and what a week would cost",
    permission: "write",
    input: reachInput.extend({
      ...draftInput.shape,
      samplingRate: ruleSettings.shape.samplingRate,
      rule: z.string().optional().describe("The id of the rule that is being edited"),
    }),
    output: priceView.extend({
      matchedLastWeek: z.number(),
      observedHours: z.number().describe("Less than a week if the first match is newer than that"),
      weeklyRuns: z.number().describe("After sampling, if traffic goes on as observed"),
      weeklyUsd: z.number().nullable(),
      warnings: z.array(z.string()),
    }),
    async handler(context, input) {
      const reach = await toReach(context, input);
      const version = input.evaluator || input.definition ? await toVersion(context, input) : null;
      if (version) await checkAttachment(context, { ...reach, weeklyCap: null }, version);
      const now = nowMicros();
      const [{ count, first }, older, recent] = await Promise.all([
        countMatches(context, reach, { from: now - week }),
        countMatches(context, reach, { from: now - 2 * week, to: now - week }),
        newestMatches(context, reach, pricedRuns),
      ]);
      // A new project's first minutes say little of a week, so they are taken as a whole day.
      const observed = older.count > 0 || first === null ? week : Math.max(now - first, 24 * hour);
      const weeklyRuns = Math.round(((count * week) / observed) * input.samplingRate);
      const price = await priceOn(context, version, recent, reach.kind);
      return {
        ...price,
        matchedLastWeek: count,
        observedHours: Math.round(observed / hour),
        weeklyRuns,
        weeklyUsd: price.usdPerRun === null ? null : price.usdPerRun * weeklyRuns,
        warnings: version ? await attachmentWarnings(context, reach, version, input.rule) : [],
      };
    },
  }),

  estimateBackfill: operation({
    summary: "How many runs a backfill would score, and what that would cost",
    permission: "read",
    input: spanInput.extend({ rule: reference, rescore: z.boolean().default(false) }),
    output: priceView.extend({
      matching: z.number(),
      toScore: z.number().describe("An estimate"),
      totalUsd: z.number().nullable(),
    }),
    async handler(context, input) {
      const rule = await getRule(context, input.rule);
      const span = await spanOf(context, rule, input);
      const { projects, from, to } = span;
      const [{ count }, ledger, recent] = await Promise.all([
        countMatches(context, rule, { projects, from, to }),
        readLedger(context.db.read, span),
        newestMatches(context, rule, pricedRuns),
      ]);
      const taken = input.rescore ? 0 : ledger.scored + ledger.waiting + ledger.capped + ledger.failed;
      const toScore = Math.max(Math.round(count * rule.samplingRate) - taken, 0);
      const price = await priceOn(
        context,
        rule.evaluatorId ? await currentVersion(context, rule.evaluatorId) : null,
        recent,
        rule.kind,
      );
      return {
        ...price,
        matching: count,
        toScore,
        totalUsd: price.usdPerRun === null ? null : price.usdPerRun * toScore,
      };
    },
  }),
};
