/** Evaluators of a whole experiment. They belong to a dataset, and score all its experiments. */
import { z } from "zod";
import type { Scope } from "../../access/context.ts";
import { name } from "../../lib/schemas.ts";

const path = z.string().min(1).max(1000);

export const summaryDefinition = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("passRate"),
    key: name,
    threshold: z.number().default(1).describe("An example passes at this score, or a better one"),
  }),
  z.object({
    kind: z.literal("classification").describe("Precision, recall and F1"),
    output: path.describe("Where the predicted label is in a run's outputs"),
    reference: path.describe("Where the true label is in an example's outputs"),
    positive: z.string().min(1).nullish().describe("Without it, the mean over all labels"),
  }),
  z.object({
    kind: z.literal("code"),
    language: z.enum(["python", "javascript"]).default("python"),
    code: z.string().min(1).max(1_000_000).describe("Defines perform_eval(runs, examples)"),
  }),
]);

export type SummaryDefinition = z.output<typeof summaryDefinition>;

export const summaryEvaluatorView = z.object({ id: z.string(), name, definition: summaryDefinition });

export type SummaryEvaluator = z.output<typeof summaryEvaluatorView>;

declare module "../../db/tables.ts" {
  interface Tables {
    /** `definition` is JSON. */
    summaryEvaluators: { id: string; workspace: number; dataset: number; name: string; definition: string };
  }
}

export async function summaryEvaluatorsOf(
  { db }: Scope,
  dataset: { serial: number },
): Promise<SummaryEvaluator[]> {
  const rows = await db.read
    .selectFrom("summaryEvaluators")
    .selectAll()
    .where("dataset", "=", dataset.serial)
    .orderBy("name")
    .execute();
  return rows.map(({ id, name, definition }) => ({ id, name, definition: JSON.parse(definition) }));
}
