import type { Scope } from "../../access/context.ts";
import type { Sql } from "../../db/tables.ts";
import { notFound } from "../../lib/errors.ts";
import { enqueue } from "../../queue/jobs.ts";
import type { Run } from "../../runs/tables.ts";
import type { Rule } from "../tables.ts";

export interface Referral {
  rule: number;
  queueId: string;
  kind: "run" | "thread";
  runIds: string[];
}

declare module "../../queue/jobs.ts" {
  interface JobKinds {
    addToReviewQueue: Referral;
  }
}

export async function reviewQueueId({ db, workspace }: Scope, reference: string): Promise<string> {
  const { id } = await db.read
    .selectFrom("reviewQueues")
    .select("id")
    .where("workspace", "=", workspace)
    .where((eb) => eb.or([eb("id", "=", reference), eb("name", "=", reference)]))
    .executeTakeFirstOrThrow(() => notFound(`Review queue "${reference}"`));
  return id;
}

export function referToPeople(tx: Sql, rule: Rule, queueId: string, runs: Run[]): Promise<void> {
  const kind = rule.kind === "thread" ? "thread" : "run";
  return enqueue(tx, rule.workspace, "addToReviewQueue", [
    { payload: { rule: rule.serial, queueId, kind, runIds: runs.map(({ id }) => id) } },
  ]);
}
