import { z } from "zod";
import { operation } from "./operation.ts";
import { createSignInLink } from "./sign-ins.ts";
import { getWorkspace } from "./workspaces.ts";

export const accessOperations = {
  me: operation({
    summary: "Who is asking, and in which workspace",
    permission: "read",
    input: z.object({}),
    output: z.object({
      id: z.string(),
      name: z.string(),
      role: z.string(),
      workspace: z.object({ id: z.string(), name: z.string() }),
      origin: z.string(),
    }),
    async handler(context) {
      const { id, name } = await getWorkspace(context);
      return {
        id: context.actor.id,
        name: context.actor.name,
        role: context.actor.role,
        workspace: { id, name },
        origin: context.origin,
      };
    },
  }),

  signInLink: operation({
    summary: "Make a link that signs a browser in as the caller, valid for a day",
    permission: "read",
    input: z.object({}),
    output: z.object({ url: z.string() }),
    handler: async (context) => ({ url: await createSignInLink(context.db, context, context.origin) }),
  }),
};
