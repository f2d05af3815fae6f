/** A shared dataset's examples, as they are now, can be read by anyone who has its token. Its experiments cannot. */
import { randomUUID } from "node:crypto";
import type { Scope } from "../../access/context.ts";
import type { PublicContext } from "../../access/endpoint.ts";
import { notFound } from "../../lib/errors.ts";
import type { Reader } from "../../runs/attachments.ts";
import type { Dataset } from "../tables.ts";

export const shareUrl = (origin: string, token: string): string => `${origin}/public/${token}/d`;

/** Sharing again gives the same token. */
export async function shareDataset({ db }: Scope, { serial, name }: Dataset): Promise<string> {
  const { shareToken } = await db.write((tx) =>
    tx
      .updateTable("datasets")
      .set(({ fn, val }) => ({ shareToken: fn.coalesce("shareToken", val(randomUUID())) }))
      .where("serial", "=", serial)
      .returning("shareToken")
      .executeTakeFirstOrThrow(() => notFound(`Dataset "${name}"`)),
  );
  return shareToken as string;
}

export async function unshareDataset({ db }: Scope, { serial }: Dataset): Promise<void> {
  await db.write((tx) =>
    tx.updateTable("datasets").set({ shareToken: null }).where("serial", "=", serial).execute(),
  );
}

export async function openShare(
  context: PublicContext,
  token: string,
): Promise<{ reader: Reader; dataset: Dataset }> {
  const { workspaceId, ...dataset } = await context.db.read
    .selectFrom("datasets")
    .innerJoin("workspaces", "workspaces.serial", "datasets.workspace")
    .selectAll("datasets")
    .select("workspaces.id as workspaceId")
    .where("shareToken", "=", token)
    .executeTakeFirstOrThrow(() => notFound("Shared dataset"));
  return { reader: { ...context, workspace: dataset.workspace, workspaceId }, dataset };
}
