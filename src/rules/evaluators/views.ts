import { z } from "zod";
import type { Scope } from "../../access/context.ts";
import { evaluatorDefinition, resolvedDefinition } from "../../evaluators/definition.ts";
import { keysByEvaluator } from "../../evaluators/evaluators.ts";
import type { EvaluatorRow } from "../../evaluators/tables.ts";
import { findVersions, type StoredVersion } from "../../evaluators/versions.ts";
import { groupBy, indexBy } from "../../lib/collections.ts";
import { rawJson } from "../../lib/json.ts";
import { micros } from "../../lib/schemas.ts";
import { findRules } from "../rules.ts";
import { ruleView, viewRules } from "../views.ts";

export const versionView = z.object({
  id: z.string(),
  evaluatorId: z.string(),
  number: z.number(),
  definition: evaluatorDefinition,
  resolved: resolvedDefinition,
  note: z.string().nullable(),
  author: z.string().nullable().describe("Null if a moved tag, a new default model or an upgrade made it"),
  createdAt: micros,
});

export const viewVersion = ({ workspace: _, ...version }: StoredVersion): z.output<typeof versionView> =>
  version;

export const evaluatorView = z.object({
  id: z.string(),
  name: z.string(),
  kind: z.enum(["code", "judge", "composite"]),
  description: z.string().nullable(),
  metadata: z.unknown(),
  keys: z.array(z.string()).describe("Declared, or written so far"),
  version: versionView,
  rules: z.array(ruleView).describe("What an edit will reach"),
  author: z.string(),
  createdAt: micros,
  modifiedAt: micros,
  deletedAt: micros.nullable(),
});

export type EvaluatorView = z.output<typeof evaluatorView>;

export async function viewEvaluators(scope: Scope, evaluators: EvaluatorRow[]): Promise<EvaluatorView[]> {
  const ids = evaluators.map(({ id }) => id);
  const [keys, versions, rules] = await Promise.all([
    keysByEvaluator(scope, ids),
    findVersions(
      scope,
      "id",
      evaluators.map(({ versionId }) => versionId),
    ),
    findRules(scope, { evaluatorIds: ids }).then((found) => viewRules(scope, found)),
  ]);
  const [versionOf, rulesOf] = [
    indexBy(versions, ({ evaluatorId }) => evaluatorId),
    groupBy(rules, ({ evaluator }) => evaluator?.id),
  ];
  return evaluators.map(
    ({ id, name, kind, description, metadata, author, createdAt, modifiedAt, deletedAt }) => ({
      ...{ id, name, kind, description, author, createdAt, modifiedAt, deletedAt },
      metadata: rawJson(metadata),
      keys: keys.get(id) ?? [],
      version: viewVersion(versionOf.get(id) as StoredVersion),
      rules: rulesOf.get(id) ?? [],
    }),
  );
}

export const viewEvaluator = async (scope: Scope, evaluator: EvaluatorRow): Promise<EvaluatorView> =>
  (await viewEvaluators(scope, [evaluator]))[0] as EvaluatorView;
