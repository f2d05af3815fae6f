import { request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import type { AddressGuard } from "./guard.ts";

export interface Post {
  url: string;
  headers?: Record<string, string>;
  body: string;
  /** Null for an address that an administrator or the operator gave. */
  guard: AddressGuard | null;
  signal: AbortSignal;
}

/** Posts JSON and gives the reply's status. It follows no redirect, and reads no reply. */
export function post({ url, headers, body, guard, signal }: Post): Promise<number> {
  return new Promise((resolve, reject) => {
    const target = new URL(url);
    guard?.checkHost(target);
    const request = (target.protocol === "https:" ? secureRequest : plainRequest)(target, {
      method: "POST",
      headers: { "content-type": "application/json", "user-agent": "Plumbline", ...headers },
      // A pooled connection may have been opened without the guard.
      agent: false,
      lookup: guard?.lookup,
      signal,
    });
    request.on("error", reject).on("response", (reply) => {
      resolve(reply.statusCode as number);
      reply.destroy();
    });
    request.end(body);
  });
}
