import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { newToken } from "../access/tokens.ts";
import { secretKeyFile } from "../lib/data-directory.ts";

/** The key that stored secrets are encrypted with. Servers that share a database must share it. */
export function ensureSecretKey(dataDirectory: string): string {
  if (process.env.PLUMBLINE_SECRET_KEY) return process.env.PLUMBLINE_SECRET_KEY;
  const file = secretKeyFile(dataDirectory);
  if (!existsSync(file)) writeFileSync(file, `${newToken()}\n`, { mode: 0o600, flush: true });
  return readFileSync(file, "utf8").trim();
}
