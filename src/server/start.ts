import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { authenticate } from "../access/authenticate.ts";
import { createSignInLink } from "../access/sign-ins.ts";
import { startJobWorker } from "../queue/job-worker.ts";
import { startEvaluationWorker } from "../rules/worker/worker.ts";
import { ensureAdminKey } from "./admin-key.ts";
import { createApp } from "./app.ts";
import { jobHandlers } from "./features.ts";
import { closeServices, openServices, type StorageOptions } from "./services.ts";

/** How long a stop waits for requests in progress. */
const drainMilliseconds = 10_000;

export interface ServerOptions extends StorageOptions {
  port: number;
  host: string;
  publicUrl?: string;
}

export interface RunningServer {
  url: string;
  /** Null when this machine does not know a valid administrator key. */
  adminKey: string | null;
  signInLink: string | null;
  stop(): Promise<void>;
}

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  mkdirSync(options.dataDirectory, { recursive: true, mode: 0o700 });
  const services = await openServices(options);
  const { db, log } = services;
  const key = await ensureAdminKey(db, options.dataDirectory);

  const http = createServer(getRequestListener(createApp(services, options.publicUrl).fetch));
  // Longer than the SDKs keep a connection, so that we never close one under a request.
  http.keepAliveTimeout = 120_000;
  await once(http.listen(options.port, options.host), "listening");
  const url = options.publicUrl ?? localUrl(http.address() as AddressInfo);
  const workers = [
    startJobWorker(db, log, jobHandlers(services, url)),
    startEvaluationWorker(services, services.intake.isSaturated),
  ];

  const admin = key && (await authenticate(db.read, { kind: "key", token: key }).catch(() => null));
  return {
    url,
    adminKey: admin ? key : null,
    signInLink: admin ? await createSignInLink(db, admin, url) : null,
    async stop() {
      await Promise.all([drain(http), ...workers.map((worker) => worker.stop())]);
      await closeServices(services);
    },
  };
}

/** `localhost` is the name in the SDKs' links, and a sign-in holds for one name only. */
function localUrl({ address, family, port }: AddressInfo): string {
  if (["127.0.0.1", "0.0.0.0", "::", "::1"].includes(address)) return `http://localhost:${port}`;
  return `http://${family === "IPv6" ? `[${address}]` : address}:${port}`;
}

async function drain(http: Server): Promise<void> {
  const closeIdle = setInterval(() => http.closeIdleConnections(), 20);
  const closeAll = setTimeout(() => http.closeAllConnections(), drainMilliseconds);
  await once(http.close(), "close");
  clearInterval(closeIdle);
  clearTimeout(closeAll);
}
