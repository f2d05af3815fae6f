import type { Scope } from "../../access/context.ts";
import { distinct, indexBy } from "../../lib/collections.ts";
import { conflict, notFound } from "../../lib/errors.ts";
import { newId, parseId } from "../../lib/ids.ts";
import { nowMicros } from "../../lib/time.ts";
import type { Project } from "../tables.ts";

export type NewProject = Pick<Project, "name"> & Partial<Omit<Project, "serial" | "workspace">>;

/** Null if the name or the id is taken. */
async function insertProject({ db, workspace }: Scope, project: NewProject): Promise<Project | undefined> {
  if (project.datasetId) {
    const dataset = db.read
      .selectFrom("datasets")
      .select("id")
      .where("id", "=", project.datasetId)
      .where("workspace", "=", workspace);
    await dataset.executeTakeFirstOrThrow(() => notFound(`Dataset ${project.datasetId}`));
  }
  const serial = await db.reserveSerials();
  const { id = newId(), extra = "{}", createdAt = nowMicros() } = project;
  return db.write((tx) =>
    tx
      .insertInto("projects")
      .values({ ...project, serial, workspace, id, extra, createdAt, registeredAt: nowMicros() })
      .onConflict((taken) => taken.doNothing())
      .returningAll()
      .executeTakeFirst(),
  );
}

export async function createProject(scope: Scope, project: NewProject): Promise<Project> {
  const created = await insertProject(scope, project);
  if (!created) throw conflict(`A project named "${project.name}", or with this id, already exists`);
  return created;
}

/** The project of this name, made now if there is none. */
export async function ensureProject(scope: Scope, project: NewProject): Promise<Project> {
  const find = async (): Promise<Project | undefined> =>
    (await findProjects(scope, "name", [project.name]))[0];
  return (
    (await find()) ?? (await insertProject(scope, project)) ?? (await find()) ?? createProject(scope, project)
  );
}

export function findProjects(
  { db, workspace }: Scope,
  by: "id" | "name" | "serial",
  values: string[] | number[],
): Promise<Project[]> {
  return db.read
    .selectFrom("projects")
    .selectAll()
    .where(by, "in", values)
    .where("workspace", "=", workspace)
    .execute();
}

/** By id, or else by exact name. */
export async function getProject(scope: Scope, reference: string): Promise<Project> {
  const id = parseId(reference);
  const [project = (await findProjects(scope, "name", [reference]))[0]] = id
    ? await findProjects(scope, "id", [id])
    : [];
  if (!project) throw notFound(`Project or experiment "${reference}"`);
  return project;
}

/** By serial. A project that is being deleted is absent, and its runs must not be shown. */
export async function projectsOfRuns(
  scope: Scope,
  runs: { project: number }[],
): Promise<Map<number, Project>> {
  return indexBy(
    await findProjects(scope, "serial", distinct(runs.map(({ project }) => project))),
    ({ serial }) => serial,
  );
}

export type ProjectChanges = Partial<Pick<Project, "name" | "description" | "extra" | "endedAt">>;

export async function changeProject(
  scope: Scope,
  project: Project,
  changes: ProjectChanges,
): Promise<Project> {
  const { name = project.name } = changes;
  if (name !== project.name && (await findProjects(scope, "name", [name])).length > 0) {
    throw conflict(`A project named "${name}" already exists`);
  }
  return scope.db.write((tx) =>
    tx
      .updateTable("projects")
      .set({ ...changes, name })
      .where("serial", "=", project.serial)
      .returningAll()
      .executeTakeFirstOrThrow(() => notFound(`Project "${project.name}"`)),
  );
}
