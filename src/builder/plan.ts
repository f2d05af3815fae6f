import { z } from "zod";
import type { Scope } from "../access/context.ts";
import { evaluatorDefinition } from "../evaluators/definition.ts";
import { conflict } from "../lib/errors.ts";
import { stringifyJson } from "../lib/json.ts";
import { name, reference } from "../lib/schemas.ts";
import { day, nowMicros } from "../lib/time.ts";

export const answersInput = z.object({
  purpose: z.string().max(2000).default("").describe("What the app is for"),
  quality: z.string().max(2000).default("").describe("Which quality matters most"),
  mustNever: z
    .string()
    .max(2000)
    .default("")
    .describe("What must never happen. Put exact phrases in double quotes"),
  prefix: z
    .string()
    .regex(/^[\w-]{0,50}$/, "use up to 50 letters, digits, hyphens and underscores")
    .default("")
    .describe("Put before the names of evaluators, prompts and rules"),
});

export type Answers = z.output<typeof answersInput>;

/** The whole configuration of an evaluator that is not made yet. */
export const evaluatorPlan = z.object({
  project: reference,
  name,
  measures: z.string().max(2000).describe("The one quality dimension"),
  scoring: z.string().max(2000).describe("What its scores mean"),
  fields: z.array(z.string().max(1000)).max(50).describe("What it reads, as paths such as outputs.answer"),
  definition: evaluatorDefinition,
  revises: z.string().optional().describe("The id of an evaluator that this replaces, as its next version"),
});

export type Plan = z.output<typeof evaluatorPlan>;

export const hashInput = z.string().describe("From the preview of exactly this configuration");

const sorted = (value: unknown): string =>
  JSON.stringify(JSON.parse(stringifyJson(value)), (_, item) =>
    item && typeof item === "object" && !Array.isArray(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item,
  );

/** Keyed, so that the only way to get one is to ask for the preview. */
export const hashOf = ({ signer, workspace }: Scope, step: string, configuration: unknown): string =>
  signer.sign(`${step} ${workspace} ${sorted(configuration)}`, nowMicros() + day);

export function requirePreviewed(
  { signer, workspace }: Scope,
  step: string,
  configuration: unknown,
  hash: string,
): void {
  try {
    signer.verify(`${step} ${workspace} ${sorted(configuration)}`, hash);
  } catch {
    throw conflict(
      "This is not the configuration that was previewed, or the preview is over a day old. Preview it again, and pass that hash.",
    );
  }
}
