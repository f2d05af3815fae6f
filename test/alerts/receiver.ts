import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll } from "vitest";
import { until } from "../support/until.ts";

/** A loopback server that records what is posted to it. `answers[path]` gives the status, and perhaps headers. */
export async function startReceiver() {
  const [requests, answers] = [[], {}];
  const receiver = { answers, connections: 0, at: (path) => requests.filter((one) => one.path === path) };
  const http = createServer(async (request, reply) => {
    const raw = await text(request);
    requests.push({ path: request.url, headers: request.headers, raw, body: JSON.parse(raw) });
    reply.writeHead(...[(await answers[request.url]?.()) ?? 200].flat()).end();
  }).on("connection", () => receiver.connections++);
  await once(http.listen(0, "127.0.0.1"), "listening");
  afterAll(() => http.close().closeAllConnections());
  const { port } = http.address();
  return Object.assign(receiver, {
    port,
    url: `http://127.0.0.1:${port}`,
    received: (path, count = 1) => until(() => receiver.at(path).length >= count && receiver.at(path)),
  });
}
