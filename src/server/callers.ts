import type { HttpBindings } from "@hono/node-server";
import type { Context as HonoContext } from "hono";
import { getCookie } from "hono/cookie";
import { authenticate, type Credential } from "../access/authenticate.ts";
import type { Context, Services } from "../access/context.ts";
import type { PublicContext } from "../access/endpoint.ts";
import { forbidden, unauthorized } from "../lib/errors.ts";

export type Environment = { Bindings: HttpBindings };
export type Exchange = HonoContext<Environment>;

export const signInCookie = "plumbline";

/** Works out who sent a request. */
export class Callers {
  constructor(
    readonly services: Services,
    readonly publicUrl: string | undefined,
  ) {}

  anonymous(exchange: Exchange): PublicContext {
    return { ...this.services, origin: this.publicUrl ?? `http://${exchange.req.header("host")}` };
  }

  async identify(exchange: Exchange): Promise<Context> {
    const identity = await authenticate(this.services.db.read, credentialOf(exchange));
    const asked = exchange.req.header("x-tenant-id");
    if (asked && asked.toLowerCase() !== identity.workspaceId) {
      throw forbidden(`This key does not belong to workspace ${asked}. Check LANGSMITH_WORKSPACE_ID.`);
    }
    return { ...this.anonymous(exchange), ...identity };
  }
}

function credentialOf(exchange: Exchange): Credential {
  const authorization = exchange.req.header("authorization") ?? "";
  const token = getCookie(exchange, signInCookie);
  const key =
    exchange.req.header("x-api-key") ??
    /^Bearer (.+)/i.exec(authorization)?.[1] ??
    // A signed-in browser that sends a password means it for a proxy in front of us.
    (token ? undefined : basicPassword(authorization));
  if (key) return { kind: "key", token: key };
  if (!token) throw unauthorized("No API key was sent. Set LANGSMITH_API_KEY, or send an x-api-key header.");
  if (exchange.req.method !== "GET") requireOwnClient(exchange);
  return { kind: "browser", token };
}

/** Langfuse's SDKs send their secret key as the password. */
function basicPassword(authorization: string): string {
  const pair = Buffer.from(/^Basic (.+)/i.exec(authorization)?.[1] ?? "", "base64").toString();
  return pair.slice(pair.indexOf(":") + 1);
}

/** Another site can make a browser send our cookie, but not a header of our own. */
export function requireOwnClient(exchange: Exchange): void {
  if (exchange.req.header("x-plumbline-client")) return;
  throw forbidden("A request that relies on a browser's sign-in must send the x-plumbline-client header.");
}
