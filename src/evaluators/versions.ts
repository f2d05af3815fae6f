import type { Scope } from "../access/context.ts";
import { insertRows } from "../db/bulk.ts";
import { lock } from "../db/locks.ts";
import type { Sql } from "../db/tables.ts";
import { declareKey } from "../feedback/keys.ts";
import { notFound } from "../lib/errors.ts";
import { newId } from "../lib/ids.ts";
import { parseJson, stringifyJson } from "../lib/json.ts";
import { nowMicros } from "../lib/time.ts";
import type { Definition, Resolved } from "./definition.ts";
import type { Version } from "./evaluator.ts";
import { resolveDefinition } from "./kinds.ts";
import type { VersionRow } from "./tables.ts";

export type StoredVersion = Version & Omit<VersionRow, "definition" | "resolved">;

const fromRow = (row: VersionRow): StoredVersion => ({
  ...row,
  definition: parseJson(row.definition) as Definition,
  resolved: parseJson(row.resolved) as Resolved,
});

interface Origin {
  author?: string;
  note?: string | null;
  /** Add it only if this is still the newest: a person's edit comes before a refresh. */
  after?: string;
}

/** Returns the newest version, which is the last one if nothing differs from it. */
export async function addVersion(
  tx: Sql,
  workspace: number,
  version: Version,
  { author, note, after }: Origin,
): Promise<StoredVersion> {
  const { evaluatorId, resolved } = version;
  await lock(tx, "evaluator", [evaluatorId]);
  const last = await tx
    .selectFrom("evaluatorVersions")
    .selectAll()
    .where("evaluatorId", "=", evaluatorId)
    .orderBy("number", "desc")
    .limit(1)
    .executeTakeFirst();
  const row: VersionRow = {
    id: newId(),
    workspace,
    evaluatorId,
    number: (last?.number ?? 0) + 1,
    definition: stringifyJson(version.definition),
    resolved: stringifyJson(resolved),
    note: note ?? null,
    author: author ?? null,
    createdAt: nowMicros(),
  };
  const isSame = last?.definition === row.definition && last.resolved === row.resolved;
  if (last && (isSame || (after && after !== last.id))) return fromRow(last);

  await tx.insertInto("evaluatorVersions").values(row).execute();
  await tx
    .updateTable("evaluators")
    .set({ versionId: row.id, promptId: resolved.promptId ?? null, modifiedAt: row.createdAt })
    .where("id", "=", evaluatorId)
    .execute();
  await tx.deleteFrom("evaluatorKeys").where("evaluatorId", "=", evaluatorId).execute();
  await noteKeys(
    tx,
    workspace,
    evaluatorId,
    resolved.keys.map(({ key }) => key),
  );
  for (const contract of resolved.keys) {
    await declareKey(tx, workspace, contract, {
      declaredBy: evaluatorId,
      note: `Version ${row.number} of ${resolved.name}`,
    });
  }
  return fromRow(row);
}

export function noteKeys(tx: Sql, workspace: number, evaluatorId: string, keys: string[]): Promise<void> {
  return insertRows(
    tx,
    "evaluatorKeys",
    keys.toSorted().map((key) => ({ evaluatorId, key, workspace })),
    "keep",
  );
}

/** Newest first. */
export async function findVersions(
  { db, workspace }: Scope,
  by: "id" | "evaluatorId",
  values: string[],
): Promise<StoredVersion[]> {
  const rows = await db.read
    .selectFrom("evaluatorVersions")
    .selectAll()
    .where(by, "in", values)
    .where("workspace", "=", workspace)
    .orderBy("number", "desc")
    .execute();
  return rows.map(fromRow);
}

export async function getVersion(scope: Scope, id: string): Promise<StoredVersion> {
  const [version] = await findVersions(scope, "id", [id]);
  if (!version) throw notFound(`Evaluator version ${id}`);
  return version;
}

/** The version to score with now: a new one if the prompt's tag, the default model or a package has moved. */
export async function currentVersion(scope: Scope, evaluatorId: string): Promise<StoredVersion> {
  const row = await scope.db.read
    .selectFrom("evaluators")
    .innerJoin("evaluatorVersions", "evaluatorVersions.id", "evaluators.versionId")
    .selectAll("evaluatorVersions")
    .where("evaluators.id", "=", evaluatorId)
    .where("evaluators.workspace", "=", scope.workspace)
    .executeTakeFirstOrThrow(() => notFound(`Evaluator ${evaluatorId}`));
  const last = fromRow(row);
  const resolved = await resolveDefinition(scope, last.definition, last.resolved.name);
  if (stringifyJson(resolved) === row.resolved) return last;
  const origin = { note: describeMove(last.resolved, resolved), after: last.id };
  return scope.db.write((tx) => addVersion(tx, scope.workspace, { ...last, resolved }, origin));
}

function describeMove(before: Resolved, after: Resolved): string {
  if (before.commit !== after.commit) return `The prompt moved to commit ${after.commit?.slice(0, 8)}`;
  if (before.model !== after.model) return `The default model became ${after.model ?? "none"}`;
  if (stringifyJson(before.keys) !== stringifyJson(after.keys)) return "The range of a part changed";
  return "The runtime changed";
}
