import { z } from "zod";
import { lock } from "../db/locks.ts";
import { conflict, notFound } from "../lib/errors.ts";
import { newId } from "../lib/ids.ts";
import { micros, name, reference } from "../lib/schemas.ts";
import { nowMicros } from "../lib/time.ts";
import { operation } from "./operation.ts";
import { roles } from "./permissions.ts";
import { hashToken, newToken } from "./tokens.ts";

const keyView = z.object({ id: z.string(), name: z.string(), role: z.enum(roles), createdAt: micros });

export const apiKeyOperations = {
  create: operation({
    summary: "Make an API key for a person or a program. The key is shown only now",
    permission: "admin",
    input: z.object({ name, role: z.enum(roles) }),
    output: keyView.extend({ key: z.string() }),
    async handler({ db, workspace }, input) {
      const [view, key] = [{ ...input, id: newId(), createdAt: nowMicros() }, newToken("pl_")];
      await db.write(async (tx) => {
        await lock(tx, "api keys", [workspace]);
        const namesake = tx
          .selectFrom("apiKeys")
          .select("id")
          .where("workspace", "=", workspace)
          .where("name", "=", input.name);
        if (await namesake.executeTakeFirst()) throw conflict(`A key named "${input.name}" already exists`);
        await tx
          .insertInto("apiKeys")
          .values({ ...view, workspace, hash: hashToken(key) })
          .execute();
      });
      return { ...view, key };
    },
  }),

  list: operation({
    summary: "The workspace's API keys, without the keys themselves",
    permission: "admin",
    input: z.object({}),
    output: z.object({ keys: z.array(keyView) }),
    handler: async ({ db, workspace }) => ({
      keys: await db.read
        .selectFrom("apiKeys")
        .select(["id", "name", "role", "createdAt"])
        .where("workspace", "=", workspace)
        .orderBy("createdAt")
        .execute(),
    }),
  }),

  revoke: operation({
    summary: "Revoke an API key, and sign out the browsers that used it. Its labels stay",
    permission: "admin",
    input: z.object({ key: reference }),
    output: z.object({ name: z.string() }),
    handler: ({ db, workspace, actor }, { key }) =>
      db.write((tx) => {
        if (key === actor.id || key === actor.name)
          throw conflict("A key cannot revoke itself. Use another administrator's key.");
        return tx
          .deleteFrom("apiKeys")
          .where("workspace", "=", workspace)
          .where((eb) => eb.or([eb("id", "=", key), eb("name", "=", key)]))
          .returning("name")
          .executeTakeFirstOrThrow(() => notFound(`API key "${key}"`));
      }),
  }),
};
