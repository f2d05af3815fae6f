import { badRequest, invalid, messageOf, tooLarge } from "./errors.ts";
import { isNestedDeeperThan, readJson, stringifyJson } from "./json.ts";
import { formatMegabytes, limits } from "./limits.ts";

/** A user's JSON within the limits. `text` is what gets stored; `value` is for looking inside. */
export interface Payload {
  text: string;
  value: unknown;
}

export function checkPayloadSize(bytes: number, what: string): void {
  if (bytes <= limits.payloadBytes) return;
  throw tooLarge(
    `${what} is ${formatMegabytes(bytes)}, over the limit of ${formatMegabytes(limits.payloadBytes)}`,
  );
}

export function checkNesting(value: unknown, what: string): void {
  if (isNestedDeeperThan(value, limits.nesting)) {
    throw invalid(`${what} is nested more deeply than the limit of ${limits.nesting} levels`);
  }
}

/** Keeps the text that arrived. Big integers are exact in `text` only. */
export function payloadFromBytes(bytes: Buffer, what: string): Payload {
  checkPayloadSize(bytes.length, what);
  let payload: Payload;
  try {
    payload = readJson(bytes.toString());
  } catch (error) {
    throw badRequest(`${what} is not valid JSON: ${messageOf(error)}`);
  }
  checkNesting(payload.value, what);
  return payload;
}

export function payloadFromValue(value: unknown, what: string): Payload {
  checkNesting(value, what);
  const text = stringifyJson(value);
  checkPayloadSize(Buffer.byteLength(text), what);
  return { text, value };
}
