/** What a user says of a rule. */
import { z } from "zod";
import { limits } from "../lib/limits.ts";
import { name, reference } from "../lib/schemas.ts";
import { ruleActions } from "./actions/actions.ts";
import { ruleFallback } from "./fallback.ts";

const filter = z.string().max(limits.filterLength).nullish();

export const criteriaInput = z.object({
  kind: z
    .enum(["run", "thread"])
    .optional()
    .describe("Whether it judges runs, the default, or whole threads"),
  filter: filter.describe("Without one, root runs only"),
  traceFilter: filter.describe("Tests the root of each run's trace"),
  treeFilter: filter.describe("Tests whether any run of the trace passes"),
});

export const capUsd = z.number().min(0).max(1e6);

export const ruleSettings = criteriaInput.extend({
  name,
  evaluator: reference.nullish().describe("A rule with actions needs none"),
  samplingRate: z.number("state the share of matching runs to take, from 0 to 1").min(0).max(1),
  idleSeconds: z
    .int()
    .min(0)
    .max(30 * 86_400)
    .optional()
    .describe("How long a thread must be quiet. 600 unless given"),
  isEnabled: z.boolean().optional(),
  weeklyCapUsd: capUsd.nullish().describe("Null for the workspace's default"),
  actions: ruleActions.optional(),
  fallback: ruleFallback.nullish(),
});

export type RuleSettings = z.output<typeof ruleSettings>;
