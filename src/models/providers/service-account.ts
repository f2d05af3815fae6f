import { createPrivateKey, type KeyObject, sign } from "node:crypto";
import { z } from "zod";
import { ModelError } from "../model-error.ts";

const keyFileSchema = z.object({
  client_email: z.string(),
  private_key: z.string().transform((pem): KeyObject => createPrivateKey(pem)),
  project_id: z.string(),
  token_uri: z.url({ protocol: /^https?$/ }),
});
const grantSchema = z.object({ access_token: z.string(), expires_in: z.number() });

type KeyFile = z.infer<typeof keyFileSchema>;

export interface ServiceAccount {
  project: string;
  accessToken: () => Promise<string>;
}

const renewalMarginSeconds = 300;
const grantTimeoutMs = 20_000;

/**
 * Signs in with a Google service account's key file. Google's own library is not used, because it also looks
 * for credentials on disk and at the metadata service.
 */
export function serviceAccount(keyFileText: string, fetch: typeof globalThis.fetch): ServiceAccount {
  const keyFile = readKeyFile(keyFileText);
  let token: Promise<string> | undefined;
  let renewAt = 0;
  const renew = async (): Promise<string> => {
    // Callers who arrive meanwhile share this request.
    renewAt = Number.POSITIVE_INFINITY;
    try {
      const grant = await requestGrant(keyFile, fetch);
      renewAt = Date.now() + (grant.expires_in - renewalMarginSeconds) * 1000;
      return grant.access_token;
    } catch (error) {
      renewAt = 0;
      throw error;
    }
  };
  return {
    project: keyFile.project_id,
    accessToken: () => {
      if (!token || Date.now() >= renewAt) token = renew();
      return token;
    },
  };
}

function readKeyFile(text: string): KeyFile {
  try {
    return keyFileSchema.parse(JSON.parse(text));
  } catch {
    const problem = "must hold the whole JSON text of a service account's key file";
    throw new ModelError("configuration", `GOOGLE_VERTEX_AI_WEB_CREDENTIALS ${problem}.`);
  }
}

/** The JWT bearer grant of RFC 7523. */
async function requestGrant(
  keyFile: KeyFile,
  fetch: typeof globalThis.fetch,
): Promise<z.infer<typeof grantSchema>> {
  const now = Math.floor(Date.now() / 1000);
  const scope = "https://www.googleapis.com/auth/cloud-platform";
  const claims = { iss: keyFile.client_email, aud: keyFile.token_uri, scope, iat: now, exp: now + 3600 };
  const unsigned = [{ alg: "RS256", typ: "JWT" }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  const assertion = `${unsigned}.${sign("sha256", Buffer.from(unsigned), keyFile.private_key).toString("base64url")}`;
  const response = await fetch(keyFile.token_uri, {
    method: "POST",
    body: new URLSearchParams({ grant_type: "urn:ietf:params:oauth:grant-type:jwt-bearer", assertion }),
    signal: AbortSignal.timeout(grantTimeoutMs),
  }).catch(() => null);
  const grant = grantSchema.safeParse(await response?.json().catch(() => null));
  if (grant.success) return grant.data;
  if (!response || response.status === 429 || response.status >= 500) {
    throw new ModelError("outage", "Google's sign-in service is unavailable.");
  }
  throw new ModelError(
    "configuration",
    "Google refused the service account in GOOGLE_VERTEX_AI_WEB_CREDENTIALS.",
  );
}
