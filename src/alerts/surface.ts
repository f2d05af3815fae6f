import type { Surface } from "../access/surface.ts";
import { dropOrphanedAlerts } from "./alerts.ts";
import { checkAlert } from "./check.ts";
import { sendNotice } from "./notices.ts";
import { alertOperations } from "./operations.ts";
import { replay } from "./replay.ts";

export const alerts = {
  operations: { alerts: { ...alertOperations, replay } },
  endpoints: [],
  jobs: {
    checkAlert: { run: checkAlert, concurrency: 2 },
    sendNotice: { run: sendNotice },
    dropOrphanedAlerts: { run: dropOrphanedAlerts },
  },
} satisfies Surface;
