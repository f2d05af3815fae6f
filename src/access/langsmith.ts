import { z } from "zod";
import { formatTime } from "../lib/time.ts";
import { endpoint } from "./endpoint.ts";
import { getWorkspace } from "./workspaces.ts";

export const accessEndpoints = [
  endpoint({
    route: "GET /settings",
    permission: "read",
    input: z.object({}),
    async handler(context) {
      const { id, name, createdAt } = await getWorkspace(context);
      return { id, display_name: name, created_at: formatTime(createdAt), tenant_handle: null };
    },
  }),
];
