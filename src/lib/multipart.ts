import { getMultipartBoundary, MultipartParseError, parseMultipart } from "@remix-run/multipart-parser";
import { badRequest } from "./errors.ts";
import { limits } from "./limits.ts";

export interface FormPart {
  readonly name: string;
  readonly filename: string | undefined;
  readonly contentType: string;
  readonly bytes: Buffer;
}

/** Every part as bytes, whether or not it has a filename: the SDKs send attachments without one. */
export function readMultipart(body: Buffer, contentType: string | undefined): FormPart[] {
  const boundary = getMultipartBoundary(contentType ?? "");
  if (!boundary) throw badRequest("Expected a multipart/form-data body with a boundary in its Content-Type");
  try {
    const options = { boundary, maxFileSize: limits.requestBytes, maxParts: limits.multipartParts };
    return Array.from(parseMultipart(body, options), (part) => ({
      name: part.name ?? "",
      get filename() {
        return part.filename;
      },
      get contentType() {
        return part.mediaType ?? "application/octet-stream";
      },
      bytes:
        part.content.length === 1 ? asBuffer(part.content[0] as Uint8Array) : Buffer.concat(part.content),
    }));
  } catch (error) {
    // A header that is not UTF-8 is a TypeError.
    if (!(error instanceof MultipartParseError || error instanceof TypeError)) throw error;
    throw badRequest(`Malformed multipart body: ${error.message}`);
  }
}

const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
