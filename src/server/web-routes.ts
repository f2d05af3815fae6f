import { dirname } from "node:path";
import { serveStatic } from "@hono/node-server/serve-static";
import type { Hono, MiddlewareHandler } from "hono";
import { builtFile } from "../lib/built-file.ts";
import type { Environment, Exchange } from "./callers.ts";

const contentSecurityPolicy = [
  "default-src 'self'",
  "img-src 'self' data: blob:",
  "media-src 'self' data: blob:",
  "style-src 'self' 'unsafe-inline'",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join("; ");

/** Pages and the API share paths such as `/datasets/{id}`, so a browser's link to the API starts with `/api`. */
function wantsPage({ req, env }: Exchange): boolean {
  const isApi = env.incoming.url?.startsWith("/api/") || req.header("x-api-key") !== undefined;
  // A public link is checked by programs too, which do not ask for HTML.
  const isOnlyPage = /^\/(public\/[^/]+\/[rd])?$/.test(req.path);
  return !isApi && (isOnlyPage || (req.header("accept")?.includes("text/html") ?? false));
}

export function mountWeb(app: Hono<Environment>): void {
  const root = `${dirname(builtFile("plumbline.js"))}/web`;
  let assets: MiddlewareHandler | undefined;
  let page: MiddlewareHandler | undefined;

  app.get("/assets/*", (exchange, next) => {
    // Their names hold a hash of their content.
    exchange.header("cache-control", "public, max-age=31536000, immutable");
    assets ??= serveStatic({ root, precompressed: true });
    return assets(exchange, next);
  });

  app.get("*", (exchange, next) => {
    if (!wantsPage(exchange)) return next();
    exchange.header("content-security-policy", contentSecurityPolicy);
    exchange.header("referrer-policy", "same-origin");
    exchange.header("x-content-type-options", "nosniff");
    exchange.header("cache-control", "no-cache");
    page ??= serveStatic({ root, path: "index.html" });
    return page(exchange, next);
  });
}
