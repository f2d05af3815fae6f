import type { Database } from "../db/database.ts";
import { lock } from "../db/locks.ts";
import { newId } from "../lib/ids.ts";
import { nowMicros } from "../lib/time.ts";
import { hashToken } from "./tokens.ts";

const firstKeyName = "First administrator key";

export async function hasAnyKey(db: Database): Promise<boolean> {
  return (await db.read.selectFrom("apiKeys").select("id").limit(1).executeTakeFirst()) !== undefined;
}

/** Makes `key` the first administrator key, in place of any earlier one. Makes the first workspace if need be. */
export async function setFirstKey(db: Database, key: string): Promise<void> {
  const [serial, hash, createdAt] = [await db.reserveSerials(), hashToken(key), nowMicros()];
  await db.write(async (tx) => {
    await lock(tx, "first key", ["all"]);
    if (await tx.selectFrom("apiKeys").select("id").where("hash", "=", hash).executeTakeFirst()) return;
    const { serial: workspace } =
      (await tx.selectFrom("workspaces").select("serial").orderBy("createdAt").executeTakeFirst()) ??
      (await tx
        .insertInto("workspaces")
        .values({ serial, id: newId(), name: "Default", createdAt })
        .returning("serial")
        .executeTakeFirstOrThrow());
    await tx
      .deleteFrom("apiKeys")
      .where("workspace", "=", workspace)
      .where("name", "=", firstKeyName)
      .execute();
    await tx
      .insertInto("apiKeys")
      .values({ id: newId(), workspace, hash, name: firstKeyName, role: "admin", createdAt })
      .execute();
  });
}
