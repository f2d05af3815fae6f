import type { Flag } from "../db/tables.ts";

export interface Alert {
  id: string;
  workspace: number;
  /** Null from the deletion of its project until a job has ended its incident and removed it. */
  project: number | null;
  name: string;
  /** JSON: a `Watch` and `Destination`s. */
  watch: string;
  destinations: string;
  isEnabled: Flag;
  /** JSON: what one check leaves for the next, and the last `Reading`. */
  memory: string | null;
  reading: string | null;
  createdAt: number;
  modifiedAt: number;
}

/** An alert has at most one that is not resolved. */
export interface Incident {
  id: string;
  workspace: number;
  alertId: string;
  summary: string;
  /** The page with its runs. */
  path: string;
  /** JSON: those who were told of it, and will be told of its end. */
  destinations: string;
  openedAt: number;
  resolvedAt: number | null;
  resolution: string | null;
}

export const incidentEvents = ["opened", "resolved"] as const;
export const noticeStatuses = ["waiting", "sent", "failed"] as const;

/** What became of telling one destination. */
export interface Notice {
  id: string;
  workspace: number;
  incidentId: string;
  event: (typeof incidentEvents)[number];
  label: string;
  status: (typeof noticeStatuses)[number];
  error: string | null;
}

declare module "../db/tables.ts" {
  interface Tables {
    alerts: Alert;
    incidents: Incident;
    notices: Notice;
  }
}
