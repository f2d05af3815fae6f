/** The SDKs send in the background and only log a refusal, so we keep the latest where users will see them. */
import type { Scope } from "../access/context.ts";
import { insertRows } from "../db/bulk.ts";
import { clip } from "../lib/text.ts";
import { nowMicros } from "../lib/time.ts";
import type { Rejection } from "./batch.ts";

declare module "../db/tables.ts" {
  interface Tables {
    rejections: {
      serial: number;
      workspace: number;
      project: number | null;
      subject: string;
      reason: string;
      receivedAt: number;
    };
  }
}

const keptPerWorkspace = 1000;

export async function recordRejections(
  { db, workspace }: Scope,
  rejections: Rejection[],
  projectOf: (rejection: Rejection) => number | null,
): Promise<void> {
  const latest = rejections.slice(-keptPerWorkspace);
  const firstSerial = await db.reserveSerials(latest.length);
  const rows = latest.map((rejection, index) => ({
    serial: firstSerial + index,
    workspace,
    project: projectOf(rejection),
    subject: clip(rejection.subject, 200),
    reason: clip(rejection.reason, 1000),
    receivedAt: nowMicros(),
  }));
  await db.write(async (tx) => {
    await insertRows(tx, "rejections", rows);
    const kept = tx
      .selectFrom("rejections")
      .select("serial")
      .where("workspace", "=", workspace)
      .orderBy("receivedAt", "desc")
      .limit(keptPerWorkspace);
    await tx
      .deleteFrom("rejections")
      .where("workspace", "=", workspace)
      .where("serial", "not in", kept)
      .execute();
  });
}
