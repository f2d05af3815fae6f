import { createHash, randomBytes } from "node:crypto";

export const newToken = (prefix = ""): string => prefix + randomBytes(24).toString("base64url");

/** Tokens are stored only as this. They are random, so a slow hash would add nothing. */
export const hashToken = (token: string): string => createHash("sha256").update(token).digest("hex");
