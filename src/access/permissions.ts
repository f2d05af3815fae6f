import { forbidden } from "../lib/errors.ts";

/** `ingest` sends traces and scores, `review` labels them, `write` changes the rest, `admin` holds secrets. */
export type Permission = "read" | "ingest" | "review" | "write" | "admin";

const permissionsByRole = {
  admin: ["read", "ingest", "review", "write", "admin"],
  reviewer: ["read", "review"],
} satisfies Record<string, Permission[]>;

export type Role = keyof typeof permissionsByRole;

export const roles = Object.keys(permissionsByRole) as Role[];

export const hasPermission = (role: Role, permission: Permission): boolean =>
  permissionsByRole[role].some((held) => held === permission);

export function requirePermission(role: Role, permission: Permission): void {
  if (hasPermission(role, permission)) return;
  throw forbidden(`The ${role} role lacks the ${permission} permission. Ask an administrator for access.`);
}
