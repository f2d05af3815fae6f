import { z } from "zod";
import type { Scope } from "../access/context.ts";
import { findEvaluators } from "../evaluators/evaluators.ts";
import { indexBy } from "../lib/collections.ts";
import { invalid } from "../lib/errors.ts";
import { validate } from "../lib/schemas.ts";
import { readModelName } from "../models/model-name.ts";
import { listPrompts } from "../prompts/prompts.ts";
import { findRules } from "../rules/rules.ts";
import { codeIdeas, judgeIdeas } from "./ideas.ts";
import type { Inspection } from "./inspect.ts";
import { type Answers, evaluatorPlan } from "./plan.ts";
import { findRoles } from "./roles.ts";
import { tailoredIdea } from "./tailor.ts";

export const proposalsView = z.object({
  proposals: z.array(
    z.object({
      type: z.enum(["code", "judge"]),
      rationale: z.string(),
      isRecommended: z.boolean(),
      plan: evaluatorPlan,
    }),
  ),
  notes: z.array(z.string()),
});

const mostProposals = 3;

export async function propose(
  scope: Scope,
  inspection: Inspection,
  answers: Answers,
  chosenModel?: string,
): Promise<z.output<typeof proposalsView>> {
  if (inspection.traces === 0)
    throw invalid(
      "The project has no finished trace yet. Send some first: proposals are made from real traces.",
    );
  const model = chosenModel || process.env.PLUMBLINE_JUDGE_MODEL;
  if (model) readModelName(model);
  const roles = findRoles(inspection);
  const wantsRubric = model && (answers.quality || answers.mustNever);
  const [tailored, evaluators, prompts, rules] = await Promise.all([
    wantsRubric ? tailoredIdea(scope, model, inspection, roles, answers) : null,
    findEvaluators(scope),
    listPrompts(scope),
    findRules(scope),
  ]);
  const ideas = [
    ...codeIdeas(inspection, roles, answers),
    ...(model ? judgeIdeas(roles, answers) : []),
    ...(tailored && typeof tailored === "object" ? [tailored] : []),
  ];

  const prefix = answers.prefix.replace(/(?<=[^_-])$/, "_");
  const attached = new Set(
    rules.filter(({ sourceId }) => sourceId === inspection.projectId).map(({ name }) => name),
  );
  const taken = new Set(
    [...evaluators.filter(({ deletedAt }) => deletedAt === null), ...prompts, ...rules].map(
      ({ name }) => name,
    ),
  );
  const freeName = (wanted: string, number = 1): string => {
    const name = number === 1 ? wanted : `${wanted}_${number}`;
    return taken.has(name) ? freeName(wanted, number + 1) : name;
  };
  // What the project measures already comes last.
  const worth = ({ id, fit }: (typeof ideas)[number]): number =>
    attached.has(prefix + id) ? fit - 100 : fit;
  const chosen = [...indexBy(ideas, ({ id }) => id).values()]
    .sort((a, b) => worth(b) - worth(a))
    .slice(0, mostProposals);

  const proposals = chosen.map(({ id, measures, scoring, fields, rationale, define }, index) => {
    const name = freeName(prefix + id);
    const definition = define(name);
    const type = definition.kind as "code" | "judge";
    const plan = validate(evaluatorPlan, {
      project: inspection.projectId,
      name,
      measures,
      scoring,
      fields,
      definition: type === "judge" ? { ...definition, model } : definition,
    });
    return { type, rationale, isRecommended: index === 0, plan };
  });
  const notes = [
    typeof tailored === "string" && tailored,
    !model &&
      "No model is set, so only code is proposed. Name a model, or set PLUMBLINE_JUDGE_MODEL on the server, to get judges too.",
    !roles.answer &&
      "No text field is in the outputs of half of the traces, so nothing that reads an answer is proposed.",
  ];
  return { proposals, notes: notes.filter((note) => note !== false) };
}
