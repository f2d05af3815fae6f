import type { Context } from "../access/context.ts";
import type { Sql, Tables } from "../db/tables.ts";
import { invalid } from "../lib/errors.ts";
import { newId } from "../lib/ids.ts";
import { type AttachmentView, attachmentUrl } from "../runs/attachments.ts";
import type { Example } from "./tables.ts";

/** An example's versions share the stored bytes. */
export interface ExampleAttachment {
  id: string;
  name: string;
  contentType: string;
  size: number;
}

export interface AttachmentChanges {
  attachments?: { name: string; contentType: string; content: Uint8Array }[];
  /** What is neither retained nor renamed is dropped. Without this, new attachments replace all the old ones. */
  keep?: { retain: string[]; rename: Record<string, string> };
}

type HasAttachments = Pick<Example, "attachments">;

export const attachmentsOf = (example: HasAttachments): ExampleAttachment[] =>
  JSON.parse(example.attachments ?? "[]");

export function viewAttachments(
  context: Pick<Context, "origin" | "signer">,
  example: HasAttachments,
): AttachmentView[] {
  return attachmentsOf(example).map(({ id, ...rest }) => ({ ...rest, url: attachmentUrl(context, id) }));
}

/** Returns the example's new `attachments`, and adds the rows that must be stored to `uploads`. */
export function changeAttachments(
  example: Example,
  { attachments = [], keep }: AttachmentChanges,
  uploads: Tables["attachments"][],
): string | null {
  if (attachments.length === 0 && !keep) return example.attachments;
  const current = attachmentsOf(example);
  const refuse = (problem: string): never => {
    throw invalid(`Example ${example.id}: ${problem}`);
  };

  const moves = [
    ...(keep?.retain ?? []).map((name) => [name, name] as const),
    ...Object.entries(keep?.rename ?? {}),
  ];
  const next = moves.map(([from, name]) => {
    if (moves.filter(([other]) => other === from).length > 1)
      refuse(`the attachment "${from}" is both retained and renamed`);
    return {
      ...(current.find((old) => old.name === from) ?? refuse(`it has no attachment "${from}"`)),
      name,
    };
  });
  for (const { name, contentType, content } of attachments) {
    const attachment = { id: newId(), name, contentType, size: content.length };
    uploads.push({
      ...attachment,
      workspace: example.workspace,
      runId: null,
      content: new Uint8Array(content),
    });
    next.push(attachment);
  }
  if (new Set(next.map(({ name }) => name)).size < next.length)
    refuse("two attachments would have the same name");
  return next.length > 0 ? JSON.stringify(next) : null;
}

export async function eraseExampleAttachments(tx: Sql, examples: HasAttachments[]): Promise<void> {
  await tx
    .deleteFrom("attachments")
    .where(
      "id",
      "in",
      examples.flatMap(attachmentsOf).map(({ id }) => id),
    )
    .execute();
}
