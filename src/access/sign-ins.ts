import type { Database } from "../db/database.ts";
import { day, nowMicros } from "../lib/time.ts";
import type { Identity } from "./authenticate.ts";
import { hashToken, newToken } from "./tokens.ts";

export const signInLifetimes = { link: day, browser: 30 * day };

/** A token that stands for the identity's key until it expires, so that the key stays out of URLs and cookies. */
export async function createSignIn(
  db: Database,
  identity: Identity,
  kind: "link" | "browser",
): Promise<string> {
  const token = newToken();
  const expiresAt = nowMicros() + signInLifetimes[kind];
  await db.write(async (tx) => {
    await tx.deleteFrom("signIns").where("expiresAt", "<", nowMicros()).execute();
    await tx
      .insertInto("signIns")
      .values({
        hash: hashToken(token),
        workspace: identity.workspace,
        apiKeyId: identity.actor.id,
        kind,
        expiresAt,
      })
      .execute();
  });
  return token;
}

/** The token is in the fragment, which browsers send to no server or proxy. */
export async function createSignInLink(db: Database, identity: Identity, origin: string): Promise<string> {
  return `${origin}/sign-in#token=${await createSignIn(db, identity, "link")}`;
}

export async function endSignIn(db: Database, token: string): Promise<void> {
  await db.write((tx) => tx.deleteFrom("signIns").where("hash", "=", hashToken(token)).execute());
}
