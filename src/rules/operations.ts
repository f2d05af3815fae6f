import { z } from "zod";
import { operation } from "../access/operation.ts";
import { getEvaluator } from "../evaluators/evaluators.ts";
import { invalid } from "../lib/errors.ts";
import { micros, reference } from "../lib/schemas.ts";
import { startBackfill } from "./backfill.ts";
import { ledgerView, readLedger, spanOf } from "./ledger.ts";
import { detachRules, findRules, getRule, restoreRule } from "./rules.ts";
import { blankRule, planRule, saveRule } from "./save-rule.ts";
import { ruleSettings } from "./settings.ts";
import { getSource, sourceInput } from "./source.ts";
import { ruleView, viewRule, viewRules } from "./views.ts";

const savedRule = ruleView.extend({ warnings: z.array(z.string()) });

export const ruleOperations = {
  list: operation({
    summary: "List rules, each with its ledger",
    permission: "read",
    input: sourceInput.extend({
      evaluator: reference.optional(),
      detached: z.boolean().default(false).describe("The detached rules, which can be restored"),
      from: micros.optional().describe("Count only runs that started from this time"),
    }),
    output: z.object({ rules: z.array(ruleView.extend({ ledger: ledgerView })) }),
    async handler(context, input) {
      const rules = await findRules(context, {
        sourceId: input.project || input.dataset ? (await getSource(context, input)).sourceId : undefined,
        evaluatorIds: input.evaluator
          ? [(await getEvaluator(context, input.evaluator, { evenIfDeleted: true })).id]
          : undefined,
        deleted: input.detached,
      });
      const views = (await viewRules(context, rules)).map(async (view) => {
        const rule = rules.find(({ id }) => id === view.id) as (typeof rules)[number];
        return { ...view, ledger: await readLedger(context.db.read, await spanOf(context, rule, input)) };
      });
      return { rules: await Promise.all(views) };
    },
  }),

  get: operation({
    summary: "One rule's settings",
    permission: "read",
    input: z.object({ rule: reference }),
    output: ruleView,
    handler: async (context, { rule }) =>
      viewRule(context, await getRule(context, rule, { evenIfDeleted: true })),
  }),

  create: operation({
    summary: "Attach an evaluator or actions to a project or a dataset. It takes what arrives from now on",
    permission: "write",
    input: ruleSettings.extend({
      ...sourceInput.shape,
      backfillFrom: micros.optional().describe("Also take the runs since this time"),
    }),
    output: savedRule,
    async handler(context, input) {
      if (
        !input.evaluator &&
        !Object.values(input.actions ?? {})
          .flat()
          .some(Boolean)
      )
        throw invalid("A rule needs an evaluator or an action");
      const { rule, warnings, write } = await planRule(
        context,
        await blankRule(context, await getSource(context, input)),
        input,
      );
      await context.db.write(async (tx) => {
        await write(tx);
        if (input.backfillFrom !== undefined) await startBackfill(tx, rule, { from: input.backfillFrom });
      });
      return { ...(await viewRule(context, rule)), warnings };
    },
  }),

  update: operation({
    summary: "Change, pause or resume a rule. Runs that it has matched keep their outcome",
    permission: "write",
    input: ruleSettings.partial().extend({ rule: reference }),
    output: savedRule,
    async handler(context, { rule: reference, ...changes }) {
      const before = await getRule(context, reference);
      if (before.kind === "composite") throw invalid("Change a composite through composites.update");
      const { rule, warnings } = await saveRule(context, before, changes);
      return { ...(await viewRule(context, rule)), warnings };
    },
  }),

  detach: operation({
    summary: "Detach a rule. Its scores stay, and it can be restored",
    permission: "write",
    input: z.object({ rule: reference }),
    output: z.object({ id: z.string() }),
    async handler(context, input) {
      const rule = await getRule(context, input.rule);
      await context.db.write((tx) => detachRules(tx, [rule]));
      return { id: rule.id };
    },
  }),

  restore: operation({
    summary: "Attach a detached rule again, with its cap. What arrived meanwhile is not scored",
    permission: "write",
    input: z.object({ rule: reference }),
    output: ruleView,
    async handler(context, input) {
      const rule = await getRule(context, input.rule, { evenIfDeleted: true });
      if (rule.deletedAt !== null) await restoreRule(context, rule);
      return viewRule(context, await getRule(context, rule.id));
    },
  }),
};
