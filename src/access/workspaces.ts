import type { Tables } from "../db/tables.ts";
import type { Scope } from "./context.ts";

export function getWorkspace({ db, workspace }: Scope): Promise<Tables["workspaces"]> {
  return db.read
    .selectFrom("workspaces")
    .selectAll()
    .where("serial", "=", workspace)
    .executeTakeFirstOrThrow();
}
