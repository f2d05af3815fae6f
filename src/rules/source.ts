import { z } from "zod";
import type { Scope } from "../access/context.ts";
import { getDataset } from "../datasets/datasets.ts";
import type { Sql } from "../db/tables.ts";
import { invalid } from "../lib/errors.ts";
import { reference } from "../lib/schemas.ts";
import { getProject } from "../runs/projects/projects.ts";
import type { Rule } from "./tables.ts";

/** Where a rule's runs come from: a project, or the experiments of a dataset. */
export type Source = Pick<Rule, "workspace" | "project" | "dataset" | "sourceId">;

export const sourceInput = z.object({ project: reference.optional(), dataset: reference.optional() });

export async function getSource(scope: Scope, input: z.output<typeof sourceInput>): Promise<Source> {
  const { workspace } = scope;
  if (input.project && !input.dataset) {
    const { serial, id } = await getProject(scope, input.project);
    return { workspace, project: serial, dataset: null, sourceId: id };
  }
  if (input.dataset && !input.project) {
    const { serial, id } = await getDataset(scope, input.dataset);
    return { workspace, project: null, dataset: serial, sourceId: id };
  }
  throw invalid("Give either a project or a dataset");
}

export async function projectsOf(handle: Sql, { project, sourceId, workspace }: Source): Promise<number[]> {
  if (project !== null) return [project];
  const rows = await handle
    .selectFrom("projects")
    .select("serial")
    .where("datasetId", "=", sourceId)
    .where("workspace", "=", workspace)
    .execute();
  return rows.map(({ serial }) => serial);
}

export const sourceView = z.object({
  type: z.enum(["project", "dataset"]),
  id: z.string(),
  name: z.string(),
});
export type SourceView = z.output<typeof sourceView>;

/** By id. One that has been deleted is absent. */
export async function describeSources(
  { db, workspace }: Scope,
  ids: string[],
): Promise<Map<string, SourceView>> {
  const views = new Map<string, SourceView>();
  for (const type of ["project", "dataset"] as const) {
    const rows = await db.read
      .selectFrom(`${type}s`)
      .select(["id", "name"])
      .where("id", "in", ids)
      .where("workspace", "=", workspace)
      .execute();
    for (const row of rows) views.set(row.id, { type, ...row });
  }
  return views;
}
