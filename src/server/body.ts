import type { IncomingMessage } from "node:http";
import { promisify } from "node:util";
import zlib from "node:zlib";
import { badRequest, messageOf, RequestError, tooLarge } from "../lib/errors.ts";
import { parseJson } from "../lib/json.ts";
import { formatMegabytes, limits } from "../lib/limits.ts";

const overLimit = (limit: number): RequestError =>
  tooLarge(
    `The request body is over the limit of ${formatMegabytes(limit)}, after decompression. Send less at once.`,
  );

async function collect(chunks: AsyncIterable<Uint8Array>, limit: number): Promise<Buffer> {
  const collected: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > limit) throw overLimit(limit);
    collected.push(chunk);
  }
  return Buffer.concat(collected, size);
}

let zstd: Promise<typeof import("@bokuweb/zstd-wasm")> | undefined;

// The library trusts the size that the first frame declares. This empty frame declares none, so our limit holds.
const unsizedZstdFrame = Buffer.from("28b52ffd0000010000", "hex");

async function unzstd(body: Buffer, limit: number): Promise<Buffer> {
  zstd ??= import("@bokuweb/zstd-wasm").then((library) => library.init().then(() => library));
  const bytes = (await zstd).decompress(Buffer.concat([unsizedZstdFrame, body]), { defaultHeapSize: limit });
  return Buffer.from(bytes.buffer);
}

/** How zlib and zstd each say that the output did not fit. */
const outputTooLarge = /^Cannot create a Buffer larger|code -70$/;

type Decoder = (body: Buffer, limit: number) => Promise<Buffer>;

const decoders = new Map<string, Decoder>([
  ["identity", async (body) => body],
  ["gzip", (body, limit) => promisify(zlib.gunzip)(body, { maxOutputLength: limit, chunkSize: 256 * 1024 })],
  ["zstd", unzstd],
]);

/** The request's bytes, decompressed. Stops as soon as they pass the limit. */
export async function readBody(
  request: IncomingMessage,
  limit: number = limits.requestBytes,
): Promise<Buffer> {
  const encoding = request.headers["content-encoding"]?.toLowerCase() ?? "identity";
  const decode = decoders.get(encoding);
  if (!decode)
    throw new RequestError(415, `Content-Encoding "${encoding}" is not supported. Use gzip or zstd.`);
  if (Number(request.headers["content-length"]) > limit) throw overLimit(limit);
  try {
    // The socket stays open after a refusal, so that the reply can say why.
    return await decode(await collect(request.iterator({ destroyOnReturn: false }), limit), limit);
  } catch (error) {
    if (error instanceof RequestError) throw error;
    if (outputTooLarge.test(messageOf(error))) throw overLimit(limit);
    throw badRequest(`The request body is cut short, or is not in the ${encoding} encoding that it declares`);
  }
}

export function parseBody(body: Buffer): unknown {
  try {
    return body.length === 0 ? {} : parseJson(body.toString());
  } catch (error) {
    throw badRequest(`The request body is not valid JSON: ${messageOf(error)}`);
  }
}
