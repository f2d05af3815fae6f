import type { Logger } from "pino";
import { RequestError } from "../lib/errors.ts";
import { stringifyJson } from "../lib/json.ts";

export function jsonReply(value: unknown, status = 200): Response {
  const headers = {
    "content-type": "application/json",
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
  };
  return new Response(status === 204 ? null : stringifyJson(value), { status, headers });
}

/** The one place where errors become replies. Some SDK calls read `detail` and others `error`. */
export function errorReply(error: unknown, log: Logger): Response {
  if (!(error instanceof RequestError)) {
    log.error({ err: error }, "A request failed");
    const detail = "The server failed to handle this request. Try again; its log has the cause.";
    return jsonReply({ detail, error: detail }, 500);
  }
  const reply = jsonReply({ detail: error.message, error: error.message, ...error.details }, error.status);
  // The SDKs' generated client would retry a conflict.
  if (error.status === 409) reply.headers.set("x-should-retry", "false");
  return reply;
}
