import { asText, type JsonObject, parsedIfJson } from "../../lib/json.ts";

/** A span's attributes. Each convention takes those that it understands, and the rest are kept as they are. */
export class Attributes {
  constructor(readonly rest: Map<string, unknown>) {}

  /** The first of these that `read` accepts. */
  #take<Value>(keys: string[], read: (value: unknown) => Value | undefined): Value | undefined {
    for (const key of keys) {
      const given = this.rest.get(key);
      const value = given == null ? undefined : read(given);
      if (value === undefined) continue;
      this.rest.delete(key);
      return value;
    }
    return undefined;
  }

  text(...keys: string[]): string | undefined {
    return this.#take(keys, (value) => (typeof value === "number" ? String(value) : asText(value)));
  }

  number(...keys: string[]): number | undefined {
    return this.#take(keys, (value) => {
      if (typeof value === "number") return value;
      return typeof value === "string" && /^\d+(\.\d+)?$/.test(value) ? Number(value) : undefined;
    });
  }

  /** Structured values travel as JSON text, because most SDKs allow only flat attributes. */
  json(...keys: string[]): unknown {
    return this.#take(keys, parsedIfJson);
  }

  /** What the table has for the attribute's value, in any letter case. */
  oneOf<Value>(key: string, table: Map<string, Value>): Value | undefined {
    return this.#take([key], (value) => table.get(asText(value)?.toLowerCase() ?? ""));
  }

  /** Those that start with the prefix, by the rest of their keys. */
  under(prefix: string): [string, unknown][] {
    const found: [string, unknown][] = [];
    for (const key of this.rest.keys()) {
      if (!key.startsWith(prefix)) continue;
      found.push([key.slice(prefix.length), this.rest.get(key)]);
      this.rest.delete(key);
    }
    return found;
  }

  /** A list that was flattened: `prefix0.role`, `prefix0.content`, `prefix1.role`… Undefined if there is none. */
  list(prefix: string): Attributes[] | undefined {
    let items: Map<number, Map<string, unknown>> | undefined;
    for (const key of this.rest.keys()) {
      const match = key.startsWith(prefix) && /^(\d+)\.(.+)/s.exec(key.slice(prefix.length));
      if (!match) continue;
      items ??= new Map();
      const item = items.get(Number(match[1])) ?? new Map();
      items.set(Number(match[1]), item.set(match[2], this.rest.get(key)));
      this.rest.delete(key);
    }
    return items && [...items].sort(([a], [b]) => a - b).map(([, item]) => new Attributes(item));
  }

  /** All that is left, with `prefix` dropped from the keys that have it. */
  toObject(prefix = ""): JsonObject {
    return Object.fromEntries([...this.under(prefix), ...this.rest]);
  }
}
