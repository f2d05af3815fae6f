import type { Scope } from "../access/context.ts";
import { distinct } from "../lib/collections.ts";
import { ensureProject, findProjects } from "../runs/projects/projects.ts";
import type { Batch, ProjectReference } from "./batch.ts";

export type ProjectFinder = (reference: ProjectReference) => number | undefined;

/** Gives each post its project's serial, making projects as they are named, and rejects those with an unknown id. */
export async function placeInProjects(scope: Scope, batch: Batch): Promise<ProjectFinder> {
  const references = distinct([
    ...batch.runs.map(({ update, project }) => (update.kind === "post" ? project : undefined)),
    ...batch.rejections.map(({ project }) => (project?.id || project?.name ? project : undefined)),
  ]);
  const ids = distinct(references.map(({ id }) => id));
  const byId = new Map(
    (ids.length > 0 ? await findProjects(scope, "id", ids) : []).map(({ id, serial }) => [id, serial]),
  );
  const nameOf = ({ id, name }: ProjectReference): string | undefined =>
    id ? (byId.has(id) ? undefined : name) : (name ?? "default");
  const byName = new Map<string | undefined, number>();
  for (const name of distinct(references.map(nameOf)))
    byName.set(name, (await ensureProject(scope, { name })).serial);
  const find: ProjectFinder = (reference) => byId.get(reference.id ?? "") ?? byName.get(nameOf(reference));

  batch.runs = batch.runs.filter(({ update, project }) => {
    if (update.kind === "patch") return true;
    update.project = find(project);
    if (update.project !== undefined) return true;
    batch.rejections.push({
      subject: `run ${update.id}`,
      reason: `there is no project with the id ${project.id}`,
      status: 422,
    });
    return false;
  });
  return find;
}
