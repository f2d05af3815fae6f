import { z } from "zod";
import type { Scope } from "../access/context.ts";
import { conflict, notFound } from "../lib/errors.ts";
import { newId, parseId } from "../lib/ids.ts";
import { nowMicros } from "../lib/time.ts";
import type { Prompt } from "./tables.ts";

/** It stands in URLs, and before a colon in `name:tag`. */
export const promptName = z
  .string()
  .max(200)
  .regex(/^[\p{L}\p{N}_][\p{L}\p{N}_.-]*$/u, "use letters, digits, hyphens, underscores and dots");

export type PromptChanges = Partial<
  Pick<Prompt, "description" | "readme" | "labels" | "isArchived" | "isLiked">
>;

export function createPrompt(
  { db, workspace }: Scope,
  name: string,
  fields: PromptChanges = {},
): Promise<Prompt> {
  const { description, readme, labels = "[]" } = fields;
  const now = nowMicros();
  return db.write((tx) =>
    tx
      .insertInto("prompts")
      .values({
        id: newId(),
        workspace,
        name,
        description,
        readme,
        labels,
        isArchived: 0,
        isLiked: 0,
        commitCount: 0,
        createdAt: now,
        modifiedAt: now,
      })
      .onConflict((taken) => taken.doNothing())
      .returningAll()
      .executeTakeFirstOrThrow(() => conflict(`A prompt named "${name}" already exists`)),
  );
}

/** By name or id. */
export function findPrompt({ db, workspace }: Scope, reference: string): Promise<Prompt | undefined> {
  return db.read
    .selectFrom("prompts")
    .selectAll()
    .where("workspace", "=", workspace)
    .where((eb) => eb("name", "=", reference).or("id", "=", parseId(reference) ?? ""))
    .executeTakeFirst();
}

export async function getPrompt(scope: Scope, reference: string): Promise<Prompt> {
  const prompt = await findPrompt(scope, reference);
  if (!prompt) throw notFound(`Prompt "${reference}"`);
  return prompt;
}

/** Most recently changed first. */
export function listPrompts({ db, workspace }: Scope): Promise<Prompt[]> {
  return db.read
    .selectFrom("prompts")
    .selectAll()
    .where("workspace", "=", workspace)
    .orderBy("modifiedAt", "desc")
    .orderBy("id")
    .execute();
}

export function changePrompt({ db }: Scope, prompt: Prompt, changes: PromptChanges): Promise<Prompt> {
  return db.write((tx) =>
    tx
      .updateTable("prompts")
      .set({ ...changes, modifiedAt: nowMicros() })
      .where("id", "=", prompt.id)
      .returningAll()
      .executeTakeFirstOrThrow(() => notFound(`Prompt "${prompt.name}"`)),
  );
}

/** Refused while a judge reads it, which would stop that judge scoring. */
export async function deletePrompt({ db, workspace }: Scope, prompt: Prompt): Promise<void> {
  const judges = await db.read
    .selectFrom("evaluators")
    .select("name")
    .where("workspace", "=", workspace)
    .where("promptId", "=", prompt.id)
    .where("deletedAt", "is", null)
    .execute();
  if (judges.length > 0) {
    const names = judges.map(({ name }) => `"${name}"`).join(", ");
    throw conflict(
      `The prompt "${prompt.name}" is used by ${names}. Change or delete those evaluators first.`,
    );
  }
  await db.write((tx) => tx.deleteFrom("prompts").where("id", "=", prompt.id).execute());
}
