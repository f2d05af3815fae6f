import { z } from "zod";
import { operation } from "../access/operation.ts";
import { micros, reference } from "../lib/schemas.ts";
import { getProject } from "../runs/projects/projects.ts";

export const rejectionOperations = {
  list: operation({
    summary: "The latest rows that ingest refused, with the reason",
    permission: "read",
    input: z.object({ project: reference.optional().describe("Without it, those of the whole workspace") }),
    output: z.object({
      rejections: z.array(
        z.object({
          subject: z.string(),
          reason: z.string(),
          receivedAt: micros,
          projectName: z.string().nullable(),
        }),
      ),
    }),
    async handler(context, { project }) {
      let query = context.db.read
        .selectFrom("rejections")
        .leftJoin("projects", "projects.serial", "rejections.project")
        .select(["subject", "reason", "receivedAt", "projects.name as projectName"])
        .where("rejections.workspace", "=", context.workspace)
        .orderBy("receivedAt", "desc");
      if (project) query = query.where("project", "=", (await getProject(context, project)).serial);
      return { rejections: await query.execute() };
    },
  }),

  clear: operation({
    summary: "Forget refused rows, once their cause is fixed",
    permission: "write",
    input: z.object({ project: reference.optional() }),
    output: z.object({}),
    async handler(context, { project }) {
      const serial = project && (await getProject(context, project)).serial;
      await context.db.write((tx) => {
        const all = tx.deleteFrom("rejections").where("workspace", "=", context.workspace);
        return (serial ? all.where("project", "=", serial) : all).execute();
      });
      return {};
    },
  }),
};
