import { z } from "zod";
import { operation } from "../operation.ts";
import { signingKey } from "./send.ts";

export const webhookOperations = {
  secret: operation({
    summary: "The secret with which the workspace's webhooks are signed",
    permission: "admin",
    input: z.object({}),
    output: z.object({ secret: z.string() }),
    handler: async (context) => ({ secret: `whsec_${signingKey(context).toString("base64")}` }),
  }),
};
