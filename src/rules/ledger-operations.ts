import { z } from "zod";
import { type Operation, operation } from "../access/operation.ts";
import { indexBy } from "../lib/collections.ts";
import { toDollars } from "../lib/money.ts";
import { id, micros, reference } from "../lib/schemas.ts";
import { startOfDay } from "../lib/time.ts";
import { getRun, loadRuns } from "../runs/query/find.ts";
import { runSummary, summarizeRuns } from "../runs/views.ts";
import { addUp } from "../spend/ledger.ts";
import { readSpend } from "../spend/report.ts";
import { readActionLog } from "./actions/log.ts";
import { cancelBackfill, startBackfill } from "./backfill.ts";
import { explainRun, explanationView } from "./explain.ts";
import {
  evaluationCursor,
  ledgerView,
  listEvaluations,
  problemView,
  readLedger,
  recentProblems,
  spanInput,
  spanOf,
  whereEvaluations,
} from "./ledger.ts";
import { requeue, triggerRule } from "./requeue.ts";
import { getRule } from "./rules.ts";
import { statuses } from "./tables.ts";
import { backfillView, evaluationView, ruleView, viewBackfills, viewEvaluation, viewRule } from "./views.ts";

const ofRule = spanInput.extend({ rule: reference });
const queued = z.object({ queued: z.number() });

const again = (status: "capped" | "failed", summary: string): Operation<typeof ofRule, typeof queued> =>
  operation({
    summary,
    permission: "write",
    input: ofRule,
    output: queued,
    async handler(context, input) {
      const span = await spanOf(context, await getRule(context, input.rule), input);
      return {
        queued: await context.db.write((tx) =>
          requeue(tx, whereEvaluations(span, [status]), { isBackfill: true }),
        ),
      };
    },
  });

export const ledgerOperations = {
  status: operation({
    summary: "What became of every run that a rule matched, what it has spent, and what is going wrong",
    permission: "read",
    input: ofRule,
    output: ledgerView.extend({
      spendUsd: z.number(),
      unmeteredCalls: z.number().describe("Calls of unknown cost, which spendUsd leaves out"),
      rule: ruleView,
      problems: z.array(problemView),
      backfills: z.array(backfillView),
    }),
    async handler(context, input) {
      const rule = await getRule(context, input.rule, { evenIfDeleted: true });
      const span = await spanOf(context, rule, input);
      // First, so that the ledger holds every run of a backfill that is reported as done.
      const backfills = await viewBackfills(context, rule, 5);
      const [ledger, spend, view, problems] = await Promise.all([
        readLedger(context.db.read, span),
        readSpend(context, { accounts: [rule.id], from: input.from && startOfDay(input.from), to: input.to }),
        viewRule(context, rule),
        recentProblems(context.db.read, span),
      ]);
      const { cost, unmeteredCalls } = addUp(spend);
      return { ...ledger, spendUsd: toDollars(cost), unmeteredCalls, rule: view, problems, backfills };
    },
  }),

  evaluations: operation({
    summary: "The runs behind a number of a rule's ledger, newest first, each with its outcome",
    permission: "read",
    input: ofRule.extend({
      status: z.enum(statuses).optional(),
      limit: z.int().min(1).max(1000).default(50),
      cursor: evaluationCursor.optional(),
    }),
    output: z.object({
      evaluations: z.array(evaluationView.extend({ run: runSummary.nullable() })),
      nextCursor: z.string().nullable(),
    }),
    async handler(context, { status, limit, cursor, ...input }) {
      const span = await spanOf(context, await getRule(context, input.rule, { evenIfDeleted: true }), input);
      const { rows, nextCursor } = await listEvaluations(
        context.db.read,
        span,
        status ? [status] : statuses,
        limit,
        cursor,
      );
      const runs = await loadRuns(context.db.read, context.workspace, {
        ids: rows.map(({ runId }) => runId),
      });
      const summaries = indexBy(await summarizeRuns(context, runs), (run) => run.id);
      return {
        evaluations: rows.map((row) => ({ ...viewEvaluation(row), run: summaries.get(row.runId) ?? null })),
        nextCursor,
      };
    },
  }),

  actionLog: operation({
    summary: "What a rule's actions did, newest first",
    permission: "read",
    input: z.object({ rule: reference, limit: z.int().min(1).max(1000).default(100) }),
    output: z.object({
      entries: z.array(
        z.object({ runId: z.string(), action: z.string(), error: z.string().nullable(), createdAt: micros }),
      ),
    }),
    handler: async (context, { rule, limit }) => ({
      entries: await readActionLog(
        context.db.read,
        await getRule(context, rule, { evenIfDeleted: true }),
        limit,
      ),
    }),
  }),

  explain: operation({
    summary: "For every rule, why a run has or lacks its score",
    permission: "read",
    input: z.object({ run: id }),
    output: z.object({ rules: z.array(explanationView) }),
    handler: async (context, { run }) => ({
      rules: await explainRun(context, await getRun(context.db.read, context.workspace, run)),
    }),
  }),

  backfill: operation({
    summary: "Run a rule over past runs, or over an existing experiment, behind live traffic",
    permission: "write",
    input: ofRule.extend({
      rescore: z.boolean().default(false).describe("Also replace the scores that it has given"),
    }),
    output: z.object({ id: z.string() }),
    async handler(context, input) {
      const rule = await getRule(context, input.rule);
      const project = input.experiment ? (await spanOf(context, rule, input)).projects[0] : undefined;
      return { id: (await context.db.write((tx) => startBackfill(tx, rule, { ...input, project }))).id };
    },
  }),

  cancelBackfill: operation({
    summary: "Stop a backfill. What it has not scored counts as skipped, and a new backfill takes that up",
    permission: "write",
    input: z.object({ backfill: id }),
    output: z.object({ cancelled: z.number() }),
    handler: async (context, { backfill }) => ({ cancelled: await cancelBackfill(context, backfill) }),
  }),

  catchUp: again("capped", "Score the runs that a rule's cap held back"),

  retry: again("failed", "Try the runs that failed again, with the evaluator as it is now"),

  trigger: operation({
    summary: "Score a rule's waiting runs and threads now, without their idle time or back-off",
    permission: "write",
    input: z.object({ rule: reference }),
    output: queued,
    handler: async (context, input) => ({
      queued: await triggerRule(context.db, await getRule(context, input.rule)),
    }),
  }),
};
