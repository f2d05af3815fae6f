import { Hono } from "hono";
import { TrieRouter } from "hono/router/trie-router";
import { getPath } from "hono/utils/url";
import type { Services } from "../access/context.ts";
import { mountEndpoints, mountOperations } from "./api-routes.ts";
import { Callers, type Environment } from "./callers.ts";
import { mountDerived } from "./derived-routes.ts";
import { errorReply, jsonReply } from "./replies.ts";
import { mountSignIn } from "./sign-in-routes.ts";
import { unknownRoute } from "./unsupported.ts";
import { mountWeb } from "./web-routes.ts";

/** The SDKs put any run of `/api` and `/v1` before a path, and sometimes a slash after it. */
function routedPath(request: Request): string {
  return getPath(request)
    .replace(/^(?:\/+api|\/+v1)*\/+/, "/")
    .replace(/(?<=.)\/$/, "");
}

export function createApp(services: Services, publicUrl: string | undefined): Hono<Environment> {
  const app = new Hono<Environment>({ getPath: routedPath, router: new TrieRouter() });
  const callers = new Callers(services, publicUrl);
  app.get("/health", () => jsonReply({ status: "ok" }));
  mountWeb(app);
  mountSignIn(app, callers);
  mountOperations(app, callers);
  mountDerived(app, callers);
  mountEndpoints(app, callers);
  app.notFound(({ req }) => errorReply(unknownRoute(req.method, req.path), services.log));
  app.onError((error) => errorReply(error, services.log));
  return app;
}
