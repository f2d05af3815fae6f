import type { Leasable } from "./leases.ts";

declare module "../db/tables.ts" {
  interface Tables {
    jobs: Leasable & { workspace: number; kind: string; payload: string; lastError: string | null };
  }
}
