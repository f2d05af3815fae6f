import { createHash } from "node:crypto";
import type { Scope } from "../access/context.ts";
import { breachOf, type KeyContract, rangeOf, readScoreKeys } from "../feedback/keys.ts";
import { indexBy } from "../lib/collections.ts";
import { stringifyJson } from "../lib/json.ts";
import type { Budget } from "../spend/meter.ts";
import { code } from "./code/code.ts";
import { composite } from "./composite.ts";
import type { Definition, Resolved } from "./definition.ts";
import type { Evaluator, EvaluatorKind, Version } from "./evaluator.ts";
import { judge } from "./judge/judge.ts";
import { failed, type Outcome } from "./outcome.ts";

const kinds: { [Name in Definition["kind"]]: EvaluatorKind<Extract<Definition, { kind: Name }>> } = {
  code,
  judge,
  composite,
};

const kindOf = ({ kind }: Definition): EvaluatorKind<Definition> => kinds[kind];

export async function resolveDefinition(
  scope: Scope,
  definition: Definition,
  name: string,
): Promise<Resolved> {
  const found = await kindOf(definition).resolve(scope, definition, name);
  // What the author says of a key comes before what can be inferred, but a judge answers in its schema's range.
  const stated = definition.keys.map((own) => {
    const asked = found.keys.find(({ key }) => key === own.key);
    return definition.kind === "judge" && asked && rangeOf(asked)
      ? { ...asked, direction: own.direction }
      : own;
  });
  const keys = [...indexBy([...found.keys, ...stated], ({ key }) => key).values()];
  return { ...found, name, keys };
}

/** A version that is not stored, resolved and checked. */
export async function draftVersion(
  scope: Scope,
  definition: Definition,
  name: string,
  evaluatorId = "",
): Promise<Version> {
  const id = createHash("sha256")
    .update(stringifyJson([scope.workspace, evaluatorId, definition]))
    .digest("hex");
  const version = { id, evaluatorId, definition, resolved: await resolveDefinition(scope, definition, name) };
  await kindOf(definition).check?.(scope, version);
  return version;
}

export async function openEvaluator(
  scope: Scope,
  version: Version,
  budget: () => Promise<Budget>,
): Promise<Evaluator> {
  const [evaluator, keys] = await Promise.all([
    kindOf(version.definition).open(scope, version, budget),
    readScoreKeys(scope.db.read, scope.workspace),
  ]);
  const contractsOf = (key: string): KeyContract[] => {
    const shared = keys.binding(key);
    return [...version.resolved.keys.filter((own) => own.key === key), ...(shared ? [shared] : [])];
  };
  const keepContracts = (outcome: Outcome): Outcome => {
    if (outcome.status !== "scored") return outcome;
    const breach = outcome.scores
      .flatMap(({ key, score, value }) =>
        contractsOf(key).map((contract) => breachOf(contract, score, value)),
      )
      .find(Boolean);
    if (breach) return { ...outcome, ...failed("evaluator", breach) };
    for (const score of outcome.scores) score.keyVersion = keys.current(score.key)?.version ?? 0;
    return outcome;
  };
  return {
    needs: evaluator.needs,
    evaluate: (subject, signal) => evaluator.evaluate(subject, signal).then(keepContracts),
  };
}
