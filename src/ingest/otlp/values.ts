/** OTLP's ids, times and typed values, from either encoding. */
import { badRequest, invalid } from "../../lib/errors.ts";
import { asObject, isJsonObject, type JsonObject, RawJson } from "../../lib/json.ts";
import { limits } from "../../lib/limits.ts";

/** A repeated field. An absent one is empty. */
export function listIn(holder: unknown, field: string): unknown[] {
  const list = asObject(holder)[field] ?? [];
  if (Array.isArray(list)) return list;
  throw badRequest(`${field} must be a list`);
}

/** Lower-case hex, or undefined if the id is empty or all zeros, which means none. */
export function readId(value: unknown, bytes: 8 | 16, field: string): string | undefined {
  const hex = toHex(value ?? "", bytes);
  if (hex !== undefined && /^0*$/.test(hex)) return undefined;
  if (hex?.length === bytes * 2) return hex;
  throw invalid(`${field} must be ${bytes} bytes, which in JSON is ${bytes * 2} hex digits`);
}

function toHex(value: unknown, bytes: number): string | undefined {
  if (value instanceof Buffer) return value.toString("hex");
  // How protobufjs gives bytes that were not sent.
  if (Array.isArray(value) && value.length === 0) return "";
  if (typeof value !== "string") return undefined;
  // OTLP asks for hex, but a general protobuf library writes base 64.
  if (value.endsWith("=") && value.length < bytes * 2) return Buffer.from(value, "base64").toString("hex");
  return /^[0-9a-f]*$/i.test(value) ? value.toLowerCase() : undefined;
}

export interface SpanIds {
  trace: string;
  span: string;
}

export function readSpanIds({ traceId, spanId }: JsonObject): SpanIds | undefined {
  const [trace, span] = [readId(traceId, 16, "traceId"), readId(spanId, 8, "spanId")];
  return trace && span ? { trace, span } : undefined;
}

export const asUuid = (hex: string): string =>
  `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;

/** A span's id is unique only within its trace, so the random half of the trace's id goes before it. */
export const runIdOf = ({ trace, span }: SpanIds): string => asUuid(trace.slice(16) + span);

/** A 64-bit integer is a `Long` from protobuf, and a string or a number from JSON. */
function digitsOf(value: unknown): string {
  if (typeof value === "string" || typeof value === "number" || value instanceof RawJson)
    return String(value);
  const { low, high, unsigned } = asObject(value);
  if (!Number.isInteger(low) || !Number.isInteger(high)) return "";
  const bits = (BigInt(high as number) << 32n) + BigInt((low as number) >>> 0);
  return String(unsigned ? BigInt.asUintN(64, bits) : bits);
}

/** In microseconds, or undefined if it is absent or 0. */
export function readTime(nanos: unknown, field: string): number | undefined {
  const digits = digitsOf(nanos ?? 0);
  const micros = /^\d+$/.test(digits) ? Number(digits.slice(0, -3)) : Number.NaN;
  if (Number.isSafeInteger(micros)) return micros || undefined;
  throw invalid(`${field} must be a whole number of nanoseconds since 1970`);
}

function readInteger(value: unknown): unknown {
  const digits = digitsOf(value);
  if (!/^-?(0|[1-9]\d*)$/.test(digits)) return value;
  return Number.isSafeInteger(Number(digits)) ? Number(digits) : new RawJson(digits);
}

/** An `AnyValue` as plain JSON. */
export function readValue(any: unknown, depth = 0): unknown {
  if (depth > limits.nesting)
    throw invalid(`a value is nested more deeply than the limit of ${limits.nesting} levels`);
  if (!isJsonObject(any)) return any ?? null;
  // Own keys only: protobufjs keeps a default for each kind on the prototype.
  for (const kind of Object.keys(any)) {
    const value = any[kind];
    if (value === null) continue;
    switch (kind) {
      case "stringValue":
      case "boolValue":
        return value;
      case "intValue":
        return readInteger(value);
      case "doubleValue": {
        const number = typeof value === "number" ? value : Number(digitsOf(value));
        return Number.isFinite(number) ? number : null;
      }
      case "bytesValue":
        return value instanceof Buffer ? value.toString("base64") : value;
      case "arrayValue":
        return listIn(value, "values").map((item) => readValue(item, depth + 1));
      case "kvlistValue":
        return Object.fromEntries(readEntries(value, "values", depth + 1));
    }
  }
  return null;
}

export function readEntries(holder: unknown, field = "attributes", depth = 0): Map<string, unknown> {
  const entries = new Map<string, unknown>();
  for (const entry of listIn(holder, field)) {
    const { key, value } = asObject(entry);
    if (typeof key === "string" && key !== "") entries.set(key, readValue(value, depth));
  }
  return entries;
}
