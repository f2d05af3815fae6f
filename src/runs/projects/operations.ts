import { z } from "zod";
import type { Scope } from "../../access/context.ts";
import { operation } from "../../access/operation.ts";
import { micros, name, reference } from "../../lib/schemas.ts";
import type { Project } from "../tables.ts";
import { activityOf } from "./activity.ts";
import { deleteProject } from "./delete.ts";
import { changeProject, createProject, getProject } from "./projects.ts";

const projectView = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string().nullable(),
  datasetId: z.string().nullable().describe("Set if the project is an experiment"),
  createdAt: micros,
  traceCount: z.number(),
  lastTraceTime: micros.nullable(),
});

type ProjectView = z.output<typeof projectView>;

async function viewProjects({ db }: Scope, projects: Project[]): Promise<ProjectView[]> {
  const activity = await activityOf(
    db.read,
    projects.map(({ serial }) => serial),
  );
  return projects.map(({ serial, id, name, description, datasetId, createdAt }) => {
    const { traceCount = 0, lastTraceTime = null } = activity.get(serial) ?? {};
    return { id, name, description, datasetId, createdAt, traceCount, lastTraceTime };
  });
}

const viewProject = async (scope: Scope, project: Project): Promise<ProjectView> =>
  (await viewProjects(scope, [project]))[0] as ProjectView;

export const projectOperations = {
  list: operation({
    summary: "List the tracing projects, most recently active first",
    permission: "read",
    input: z.object({}),
    output: z.object({ projects: z.array(projectView) }),
    async handler(context) {
      const { db, workspace } = context;
      const rows = await db.read
        .selectFrom("projects")
        .selectAll()
        .where("workspace", "=", workspace)
        .where("datasetId", "is", null)
        .execute();
      const recency = ({ lastTraceTime, createdAt }: ProjectView): number => lastTraceTime ?? createdAt;
      return { projects: (await viewProjects(context, rows)).sort((a, b) => recency(b) - recency(a)) };
    },
  }),

  get: operation({
    summary: "One project",
    permission: "read",
    input: z.object({ project: reference }),
    output: projectView,
    handler: async (context, { project }) => viewProject(context, await getProject(context, project)),
  }),

  create: operation({
    summary: "Make an empty project. Sending a trace to a new name does the same",
    permission: "write",
    input: z.object({ name, description: z.string().optional() }),
    output: projectView,
    handler: async (context, input) => viewProject(context, await createProject(context, input)),
  }),

  update: operation({
    summary: "Rename or describe a project",
    permission: "write",
    input: z.object({ project: reference, name: name.optional(), description: z.string().optional() }),
    output: projectView,
    handler: async (context, { project, ...changes }) =>
      viewProject(context, await changeProject(context, await getProject(context, project), changes)),
  }),

  delete: operation({
    summary: "Delete a project or an experiment, with its traces and scores",
    permission: "write",
    input: z.object({ project: reference }),
    output: z.object({}),
    async handler(context, input) {
      const project = await getProject(context, input.project);
      await context.db.write((tx) => deleteProject(tx, project));
      return {};
    },
  }),
};
