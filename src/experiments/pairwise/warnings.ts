/** What could make a pairwise result mislead. */
import type { Scope } from "../../access/context.ts";
import { distinct, groupBy } from "../../lib/collections.ts";
import { counted } from "../../lib/text.ts";
import { type Experiment, metadataOf } from "../experiments.ts";
import type { ListedPair } from "./read-pairs.ts";

const families = {
  GPT: /gpt|(?:^|[:/])o\d\b/i,
  Claude: /claude/i,
  Gemini: /gemini|gemma|palm/i,
  Llama: /llama/i,
  Mistral: /[a-z]stral|mixtral/i,
  Qwen: /qwen/i,
  DeepSeek: /deepseek/i,
  Grok: /grok/i,
  Nova: /\bnova\b/i,
};

const familyOf = (model: string): string =>
  Object.entries(families).find(([, pattern]) => pattern.test(model))?.[0] ?? model.replace(/^\w+:/, "");

/** A contestant's models are those that its runs called, and those that its metadata names. */
export async function aboutFamilies(
  { db }: Scope,
  experiments: Experiment[],
  judge: string,
): Promise<string[]> {
  const called = await db.read
    .selectFrom("runs")
    .select(["project", "model"])
    .distinct()
    .where(
      "project",
      "in",
      experiments.map(({ serial }) => serial),
    )
    .execute();
  return experiments.flatMap((experiment) => {
    const named = Object.entries(metadataOf(experiment)).flatMap(([key, value]) =>
      /model/i.test(key) ? [value].flat().map(String) : [],
    );
    const own = called.map(({ project, model }) => (project === experiment.serial ? model : null));
    const related = distinct([...own, ...named]).find((model) => familyOf(model) === familyOf(judge));
    return related
      ? `The judge, ${judge}, is of the same family as ${related} in "${experiment.name}", and may favour it.`
      : [];
  });
}

const mostReasons = 5;

export function aboutPairs(pairs: ListedPair[]): string[] {
  const reshaped = pairs.filter(({ shapesDiffer }) => shapesDiffer).length;
  const reasons = [
    ...groupBy(
      pairs.filter(({ reason }) => reason),
      ({ status, reason }) => `${status}: ${reason}`,
    ),
  ];
  return [
    ...reasons
      .sort((a, b) => b[1].length - a[1].length)
      .slice(0, mostReasons)
      .map(([reason, { length }]) => `${counted(length, "pair")} ${reason}`),
    ...(reshaped > 0
      ? [
          `In ${counted(reshaped, "pair")} the outputs have different shapes, so the judge may be rating the format.`,
        ]
      : []),
  ];
}
