import { generateKeyPairSync, verify } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { text } from "node:stream/consumers";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { type FakeProvider, startFakeProvider } from "../../../test/support/fake-provider.ts";
import { createModels } from "../models.ts";

const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
let fake: FakeProvider;
let signIn: Server;
let grants: URLSearchParams[];
let signInStatus: number;
let call: (file?: object) => Promise<{ text: string }>;
let keyFile: Record<string, string>;

beforeEach(async () => {
  fake = await startFakeProvider();
  grants = [];
  signInStatus = 200;
  signIn = createServer(async (request, response) => {
    const access_token = `token-${grants.push(new URLSearchParams(await text(request)))}`;
    response.writeHead(signInStatus, { connection: "close" });
    response.end(
      JSON.stringify(signInStatus === 200 ? { access_token, expires_in: 3599 } : { error: "invalid_grant" }),
    );
  });
  await once(signIn.listen(0, "127.0.0.1"), "listening");
  keyFile = {
    client_email: "judge@example.test",
    project_id: "our-project",
    private_key: privateKey.export({ type: "pkcs8", format: "pem" }),
    token_uri: `http://127.0.0.1:${signIn.address().port}/token`,
  };
  const models = createModels();
  call = (file = keyFile) => {
    const env = {
      ...fake.env,
      GOOGLE_VERTEX_AI_WEB_CREDENTIALS: JSON.stringify(file, null, 2),
      GOOGLE_CLOUD_LOCATION: "europe-west4",
    };
    const request = { messages: [{ role: "user", content: "Hello" }], maxOutputTokens: 10 };
    return models.callModel("vertex:gemini-2.5-flash", request, (name) => env[name]);
  };
});

afterEach(async () => {
  vi.useRealTimers();
  signIn.close();
  await fake.close();
});

test("signs in once for many calls, and again before the token expires", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  await Promise.all([call(), call()]);
  vi.advanceTimersByTime(3_500_000);
  await call();
  expect(fake.requests.map(({ headers }) => headers.authorization)).toEqual([
    "Bearer token-1",
    "Bearer token-1",
    "Bearer token-2",
  ]);
  expect(fake.requests[0].path).toContain(
    "/v1/projects/our-project/locations/europe-west4/publishers/google/",
  );

  expect(grants[0].get("grant_type")).toBe("urn:ietf:params:oauth:grant-type:jwt-bearer");
  const [header, claims, signature] = grants[0].get("assertion").split(".");
  expect(
    verify("sha256", Buffer.from(`${header}.${claims}`), publicKey, Buffer.from(signature, "base64url")),
  ).toBe(true);
  expect(JSON.parse(Buffer.from(claims, "base64url"))).toMatchObject({
    iss: keyFile.client_email,
    aud: keyFile.token_uri,
  });
});

test.each([
  [400, "configuration"],
  [503, "outage"],
])("a %i at sign-in fails as %s, and is not remembered", async (status, kind) => {
  signInStatus = status;
  await expect(call()).rejects.toMatchObject({ kind });
  signInStatus = 200;
  expect((await call()).text).toBe("OK");
});

test("a damaged key file is named, not quoted", async () => {
  const message =
    "GOOGLE_VERTEX_AI_WEB_CREDENTIALS must hold the whole JSON text of a service account's key file.";
  await expect(call({ ...keyFile, private_key: "damaged" })).rejects.toMatchObject({
    kind: "configuration",
    message,
  });
});
