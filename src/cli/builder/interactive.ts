import * as prompts from "@clack/prompts";
import { type Client, RequestError } from "../../client/client.ts";
import { messageOf } from "../../lib/errors.ts";
import { printable } from "../output.ts";
import { editCode, editWhole } from "./edit-plan.ts";
import { attachAndReview, type NewOptions } from "./steps.ts";
import {
  describeInspection,
  describePreview,
  describeProposals,
  describeRate,
  describeReview,
  describeTest,
  type Plan,
  type Preview,
} from "./text.ts";

class Stopped extends Error {}

async function answer<Value>(asking: Promise<Value>): Promise<Exclude<Value, symbol>> {
  const value = await asking;
  if (prompts.isCancel(value)) throw new Stopped();
  return value as Exclude<Value, symbol>;
}

const show = (text: string): void => prompts.log.message(printable(text));

const pick = async <Value extends string>(message: string, labels: [Value, string][]): Promise<Value> =>
  (await answer(
    prompts.select<string>({
      message,
      options: labels.map(([value, label]) => ({ value, label: printable(label) })),
    }),
  )) as Value;

const ask = async (
  given: string | undefined,
  message: string,
  placeholder = "Enter to skip",
): Promise<string> => given ?? (await answer(prompts.text({ message, placeholder, defaultValue: "" })));

/** Null if the server finds the configuration at fault, which an edit can put right. */
async function previewOf(client: Client, plan: Plan): Promise<Preview | null> {
  try {
    return await client.builder.preview({ plan });
  } catch (error) {
    if (!(error instanceof RequestError && [400, 404, 409, 422].includes(error.status))) throw error;
    prompts.log.error(printable(error.message));
    return null;
  }
}

/** Shows, tests and edits until the user approves. */
async function approve(client: Client, first: Plan, testTraces: number): Promise<Preview> {
  for (let plan = first; ; ) {
    const preview = await previewOf(client, plan);
    if (preview) {
      show(describePreview(preview));
      const wantsPast = await answer(
        prompts.confirm({ message: `Test it on ${testTraces} past traces too, beside the edge cases?` }),
      );
      show(describeTest(await client.builder.test({ plan, pastTraces: wantsPast ? testTraces : 0 })));
    }
    const options: [string, string][] = [
      ["approve", "Approve it"],
      ["code", "Edit its code"],
      ["whole", "Edit its whole configuration"],
      ["stop", "Stop"],
    ];
    const choice = await pick(
      "What now?",
      options.filter(
        ([value]) =>
          (value !== "approve" || preview) && (value !== "code" || plan.definition?.kind === "code"),
      ),
    );
    if (choice === "stop") throw new Stopped();
    if (choice === "approve" && preview) return preview;
    try {
      plan = choice === "code" ? editCode(plan) : editWhole(plan);
    } catch (error) {
      prompts.log.error(`The edit was not kept: ${messageOf(error)}`);
    }
  }
}

async function chooseRate(client: Client, project: string, evaluator: string): Promise<number> {
  const { choices, whyUnknown, warnings } = await client.builder.rates({ project, evaluator });
  for (const warning of [whyUnknown, ...warnings]) if (warning) prompts.log.warn(printable(warning));
  show(
    choices
      .map((choice) => describeRate(choice) + (choice.isSuggested ? " (suggested for a first try)" : ""))
      .join("\n"),
  );
  const isRate = (text = ""): boolean => text.trim() !== "" && Number(text) >= 0 && Number(text) <= 1;
  return Number(
    await answer(
      prompts.text({
        message: "Which sampling rate?",
        validate: (text) => (isRate(text) ? undefined : "Type a number from 0 to 1."),
      }),
    ),
  );
}

/** One quality dimension, from its proposal to its review. Returns whether another is wanted. */
async function buildOne(
  client: Client,
  project: string,
  proposed: Plan,
  options: NewOptions,
  made: Set<string>,
): Promise<boolean> {
  for (let plan = proposed; ; ) {
    const approved = await approve(client, plan, options.testTraces);
    const { id, name } = await client.builder.create(approved);
    made.add(id);
    prompts.log.success(printable(`Saved ${name} (${id}).`));
    const review = await attachAndReview(
      client,
      project,
      id,
      options.rate ?? (await chooseRate(client, project, id)),
      options.cap,
    );
    show(describeReview(review));
    const choice = await pick("Keep it?", [
      ["done", "Approve"],
      ["another", "Approve, and measure another quality"],
      ["revise", "Revise it"],
      ["discard", "Discard it"],
    ]);
    if (choice === "discard") {
      await client.builder.discard({ project, evaluator: id, hash: review.hash });
      made.delete(id);
      prompts.log.success("It is removed, with its rule and its scores.");
    }
    if (choice !== "revise") return choice === "another";
    plan = { ...approved.plan, revises: id };
  }
}

export async function runInteractive(client: Client, options: NewOptions): Promise<void> {
  const made = new Set<string>();
  prompts.intro("A new online evaluator");
  try {
    const { projects } = await client.projects.list({});
    if (projects.length === 0) throw new Error("There is no project yet. Send some traces first.");
    const project =
      options.project ??
      (await pick(
        "Which project?",
        projects.map(({ id, name, traceCount }) => [id, `${name} (${traceCount} traces)`]),
      ));
    const inspection = await client.builder.inspect({ project });
    show(describeInspection(inspection));
    if (inspection.traces === 0) throw new Stopped();
    const purpose = await ask(options.purpose, "What is the app for?");
    let quality = await ask(options.quality, "Which quality matters most?");
    const mustNever = await ask(options.never, "What must never happen?");
    const prefix = await ask(options.prefix, "A prefix for the names of what is made?");
    for (;;) {
      const proposed = await client.builder.propose({
        project,
        purpose,
        quality,
        mustNever,
        prefix: prefix.trim().replace(/[^\w-]+/g, "_"),
        model: options.model,
      });
      show(describeProposals(proposed));
      const name = await pick(
        "Which one?",
        proposed.proposals.map(({ plan, isRecommended }) => [
          plan.name,
          plan.name + (isRecommended ? " (recommended)" : ""),
        ]),
      );
      const { plan } = proposed.proposals.find((proposal) => proposal.plan.name === name) as { plan: Plan };
      if (!(await buildOne(client, project, plan, options, made))) break;
      quality = await ask(undefined, "Which quality next?");
    }
    prompts.outro("Done.");
  } catch (error) {
    if (!(error instanceof Stopped)) throw error;
    prompts.cancel(
      made.size === 0
        ? "Stopped. Nothing was made."
        : `Stopped. What you approved is kept: ${[...made].join(", ")}`,
    );
  }
}
