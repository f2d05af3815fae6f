/** The other interfaces that are derived from the operations. */
import type { Hono } from "hono";
import { RequestError } from "../lib/errors.ts";
import { parseBody, readBody } from "./body.ts";
import type { Callers, Environment } from "./callers.ts";
import { openApiDocument } from "./openapi.ts";
import { jsonReply } from "./replies.ts";

export function mountDerived(app: Hono<Environment>, callers: Callers): void {
  app.get("/openapi.json", async (exchange) =>
    jsonReply(openApiDocument((await callers.identify(exchange)).origin)),
  );

  app.all("/mcp", async (exchange) => {
    const context = await callers.identify(exchange);
    if (exchange.req.method !== "POST")
      throw new RequestError(405, "This MCP server keeps no session and sends no events. Use POST.");
    // Loaded on first use, which spares every start.
    const { serveMcp } = await import("./mcp/serve-mcp.ts");
    return serveMcp(context, exchange.req.raw, parseBody(await readBody(exchange.env.incoming)));
  });
}
