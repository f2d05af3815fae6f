import type { Hono } from "hono";
import { deleteCookie, setCookie } from "hono/cookie";
import { z } from "zod";
import { authenticate } from "../access/authenticate.ts";
import { createSignIn, endSignIn, signInLifetimes } from "../access/sign-ins.ts";
import { megabyte } from "../lib/limits.ts";
import { validate } from "../lib/schemas.ts";
import { second } from "../lib/time.ts";
import { parseBody, readBody } from "./body.ts";
import { type Callers, type Environment, requireOwnClient, signInCookie } from "./callers.ts";

const credential = z.object({ kind: z.enum(["key", "link"]), token: z.string().trim() });

export function mountSignIn(app: Hono<Environment>, callers: Callers): void {
  const { db } = callers.services;

  app.post("/auth/sign-in", async (exchange) => {
    requireOwnClient(exchange);
    const body = parseBody(await readBody(exchange.env.incoming, megabyte));
    const identity = await authenticate(db.read, validate(credential, body));
    setCookie(exchange, signInCookie, await createSignIn(db, identity, "browser"), {
      httpOnly: true,
      sameSite: "Lax",
      secure: callers.publicUrl?.startsWith("https:"),
      maxAge: signInLifetimes.browser / second,
    });
    return exchange.json({});
  });

  app.post("/auth/sign-out", async (exchange) => {
    requireOwnClient(exchange);
    const token = deleteCookie(exchange, signInCookie);
    if (token) await endSignIn(db, token);
    return exchange.json({});
  });
}
