/** The steps with every answer given by a flag. Without --yes, it stops before the first write. */
import { writeFileSync } from "node:fs";
import type { Client } from "../../client/client.ts";
import { asObject, stringifyJson } from "../../lib/json.ts";
import { readJsonFile } from "../files.ts";
import { printable } from "../output.ts";
import { attachAndReview, type NewOptions } from "./steps.ts";
import {
  describePreview,
  describeProposals,
  describeRate,
  describeReview,
  describeTest,
  type Plan,
  type Proposals,
} from "./text.ts";

function choose({ proposals }: Proposals, choice = "1"): Plan {
  const chosen = proposals.find(({ plan }, index) => plan.name === choice || String(index + 1) === choice);
  if (!chosen)
    throw new Error(
      `--choose takes one of: ${proposals.map(({ plan }, index) => `${index + 1} (${plan.name})`).join(", ")}`,
    );
  return chosen.plan;
}

export async function runScripted(client: Client, options: NewOptions): Promise<void> {
  const { project, purpose, quality, never, prefix, model, rate, yes, json } = options;
  const say = (text: string): void => void (json || console.log(`${printable(text)}\n`));
  if (yes && rate === undefined)
    throw new Error(
      "State the sampling rate with --rate. 1 suits a first try; leave out --yes to see what each rate costs.",
    );
  if (!project && !options.plan) throw new Error("Name the project with --project");

  const proposed = options.plan
    ? null
    : await client.builder.propose({
        project: project as string,
        purpose,
        quality,
        mustNever: never,
        prefix,
        model,
      });
  if (proposed) say(describeProposals(proposed));
  const given = proposed
    ? choose(proposed, options.choose)
    : ({ ...asObject(readJsonFile(options.plan as string)), ...(project && { project }) } as Plan);
  const preview = await client.builder.preview({ plan: given });
  const { plan, hash } = preview;
  say(describePreview(preview));
  if (options.savePlan) writeFileSync(options.savePlan, `${stringifyJson(plan, 2)}\n`);
  const test = await client.builder.test({ plan, pastTraces: options.testTraces });
  say(describeTest(test));
  const report = { proposals: proposed?.proposals, notes: proposed?.notes, plan, test };

  if (!yes) {
    const rates = await client.builder.rates({
      project: plan.project,
      name: plan.name,
      definition: plan.definition,
    });
    for (const warning of [rates.whyUnknown, ...rates.warnings]) if (warning) say(printable(warning));
    say(
      `Sampling rates:\n${rates.choices.map((choice) => `  ${describeRate(choice)}`).join("\n")}\n\nNothing was made. To create and attach it, add --yes and --rate.`,
    );
    if (json) console.log(stringifyJson({ ...report, rates, created: null }));
    return;
  }
  const created = await client.builder.create({ plan, hash });
  say(`Created ${created.name} (${created.id}).`);
  const review = await attachAndReview(client, plan.project, created.id, rate as number, options.cap);
  say(
    `${describeReview(review)}\n\nTo remove it all: plumbline evaluators discard ${created.id} --project ${plan.project}`,
  );
  if (json) console.log(stringifyJson({ ...report, created, review }));
}
