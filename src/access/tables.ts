import type { Role } from "./permissions.ts";

declare module "../db/tables.ts" {
  interface Tables {
    serverSettings: { name: string; value: string };
    /** Other tables refer to a workspace by its `serial`. */
    workspaces: { serial: number; id: string; name: string; createdAt: number };
    apiKeys: { id: string; workspace: number; hash: string; name: string; role: Role; createdAt: number };
    secrets: { workspace: number; name: string; sealed: string; modifiedAt: number };
    signIns: {
      hash: string;
      workspace: number;
      apiKeyId: string;
      kind: "link" | "browser";
      expiresAt: number;
    };
  }
}
