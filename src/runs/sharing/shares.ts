/** A shared run, with all below it, can be read by anyone who has its token. */
import { randomUUID } from "node:crypto";
import type { Scope } from "../../access/context.ts";
import type { PublicContext } from "../../access/endpoint.ts";
import { notFound } from "../../lib/errors.ts";
import type { Reader } from "../attachments.ts";
import { descendantsOf } from "../descendants.ts";
import { getRun, loadRuns } from "../query/find.ts";
import type { Run } from "../tables.ts";

export const shareUrl = (origin: string, token: string): string => `${origin}/public/${token}/r`;

/** Sharing again gives the same token. */
export async function shareRun({ db, workspace }: Scope, runId: string): Promise<string> {
  await getRun(db.read, workspace, runId);
  const { token } = await db.write((tx) =>
    tx
      .insertInto("runShares")
      .values({ token: randomUUID(), workspace, runId })
      .onConflict((shared) => shared.columns(["runId", "workspace"]).doUpdateSet({ runId }))
      .returning("token")
      .executeTakeFirstOrThrow(),
  );
  return token;
}

export async function unshareRun({ db, workspace }: Scope, runId: string): Promise<void> {
  await db.write((tx) =>
    tx.deleteFrom("runShares").where("runId", "=", runId).where("workspace", "=", workspace).execute(),
  );
}

export async function shareTokens({ db, workspace }: Scope, runIds: string[]): Promise<Map<string, string>> {
  const rows = await db.read
    .selectFrom("runShares")
    .select(["runId", "token"])
    .where("runId", "in", runIds)
    .where("workspace", "=", workspace)
    .execute();
  return new Map(rows.map(({ runId, token }) => [runId, token]));
}

export interface Share {
  reader: Reader;
  /** The shared run, then those below it. */
  runs: [Run, ...Run[]];
}

export async function openShare(context: PublicContext, token: string): Promise<Share> {
  const { read } = context.db;
  const { workspace, workspaceId, runId } = await read
    .selectFrom("runShares")
    .innerJoin("workspaces", "workspaces.serial", "runShares.workspace")
    .select(["workspace", "runId", "workspaces.id as workspaceId"])
    .where("token", "=", token)
    .executeTakeFirstOrThrow(() => notFound("Shared trace"));
  const run = await getRun(read, workspace, runId);
  const trace = await loadRuns(read, workspace, { traceIds: [run.traceId] });
  return { reader: { ...context, workspace, workspaceId }, runs: [run, ...descendantsOf(runId, trace)] };
}

export function sharedRun({ runs }: Share, id: string): Run {
  const run = runs.find((member) => member.id === id);
  if (!run) throw notFound(`Run ${id}`);
  return run;
}
