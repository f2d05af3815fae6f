export { v7 as newId } from "uuid";

// Any version and variant: ids made from OpenTelemetry's have neither.
const uuid = /^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$/;

/** A UUID in its usual spelling, from any letter case, with or without hyphens. Null for anything else. */
export function parseId(value: unknown): string | null {
  if (typeof value !== "string") return null;
  if (uuid.test(value)) return value;
  const id = value.toLowerCase().replace(/^(\w{8})(\w{4})(\w{4})(\w{4})(\w{12})$/, "$1-$2-$3-$4-$5");
  return uuid.test(id) ? id : null;
}
