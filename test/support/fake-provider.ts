import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { anthropicFormat } from "./fake-provider/anthropic.ts";
import { bedrockFormat } from "./fake-provider/bedrock.ts";
import { geminiFormat } from "./fake-provider/gemini.ts";
import { openAiFormat } from "./fake-provider/openai.ts";
import {
  type Answer,
  type FakeRequest,
  type Fault,
  type HttpReply,
  noUsage,
  type WireFormat,
} from "./fake-provider/wire-format.ts";

export type { FakeRequest };

export type FakeReply =
  | string
  /** `breakOff` spoils a stream after its content: with the provider's error event, or by just ending. */
  | (Partial<Answer> & { breakOff?: "error" | "silence" })
  | { fault: Fault; retryAfterSeconds?: number }
  | HttpReply;

export interface FakeProviderOptions {
  /** Decides each reply, whichever provider is asked. A promise that never settles is a provider that hangs. */
  reply?: (request: FakeRequest) => FakeReply | Promise<FakeReply>;
  delayMs?: number;
}

/** `reply` and `delayMs` may be changed while it runs. */
export interface FakeProvider extends Required<FakeProviderOptions> {
  url: string;
  /** Keys and endpoints that send every provider here, for a server's environment or a workspace's secrets. */
  env: Record<string, string>;
  requests: FakeRequest[];
  close(): Promise<void>;
}

const formats: [RegExp, WireFormat<never>][] = [
  [/\/chat\/completions$/, openAiFormat],
  [/\/v1\/messages$|:(?:streamR|r)awPredict$/, anthropicFormat],
  [/:(?:streamG|g)enerateContent(?:\?|$)/, geminiFormat],
  [/\/converse(?:-stream)?$/, bedrockFormat],
];

/** A server on loopback that speaks the wire formats of all six model providers. */
export async function startFakeProvider({
  reply = () => "OK",
  delayMs = 0,
}: FakeProviderOptions = {}): Promise<FakeProvider> {
  const server = createServer({ keepAliveTimeout: 60_000 }, (incoming, response) => {
    respond(fake, incoming, response).catch((error: unknown) =>
      send(response, { status: 400, body: { error: { message: `The fake provider failed: ${error}` } } }),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const close = async (): Promise<void> => {
    const closed = once(server.close(), "close");
    server.closeAllConnections();
    await closed;
  };
  const fake: FakeProvider = { url, env: environmentFor(url), requests: [], reply, delayMs, close };
  return fake;
}

function environmentFor(url: string): Record<string, string> {
  return {
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_KEY: "fake-openai-key",
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "fake-anthropic-key",
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: "fake-gemini-key",
    AZURE_OPENAI_ENDPOINT: url,
    AZURE_OPENAI_API_KEY: "fake-azure-key",
    AWS_ENDPOINT_URL_BEDROCK_RUNTIME: url,
    AWS_REGION: "us-east-1",
    AWS_ACCESS_KEY_ID: "fake-aws-key-id",
    AWS_SECRET_ACCESS_KEY: "fake-aws-secret",
    GOOGLE_VERTEX_BASE_URL: url,
    GOOGLE_VERTEX_API_KEY: "fake-vertex-key",
  };
}

async function respond(
  fake: FakeProvider,
  incoming: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const path = incoming.url ?? "";
  const format = formats.find(([pattern]) => pattern.test(path))?.[1];
  if (!format) return send(response, { status: 404, body: "Not found" });
  const body = JSON.parse(await readText(incoming)) as never;
  const read = format.read(body, path);
  const text = read.messages.map((message) => message.text).join("\n\n");
  const request: FakeRequest = { ...read, text, path, headers: incoming.headers, body };
  fake.requests.push(request);

  if (fake.delayMs > 0) await sleep(fake.delayMs);
  const chosen = await fake.reply(request);
  const reply = typeof chosen === "string" ? { text: chosen } : chosen;
  if ("status" in reply) return send(response, reply);
  if ("fault" in reply) return send(response, format.fault(reply.fault, reply.retryAfterSeconds, request));

  const usage = {
    ...noUsage,
    inputTokens: Math.ceil(text.length / 4),
    outputTokens: Math.ceil((reply.text ?? "").length / 4),
  };
  const answer: Answer = { text: "", toolCalls: [], finish: "stop", usage, model: request.model, ...reply };
  if (!request.stream) return send(response, { status: 200, body: format.whole(answer, body) });
  const { content, ending } = format.stream(answer, body);
  const lastFrames = { error: [format.streamError], silence: [], none: ending }[reply.breakOff ?? "none"];
  response.writeHead(200, { "content-type": format.streamType });
  for (const frame of [...content, ...lastFrames]) response.write(frame);
  response.end();
}

function send(response: ServerResponse, { status, headers, body }: HttpReply): void {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}
