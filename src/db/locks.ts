import { hashText } from "../lib/hash.ts";
import { lockNumbers } from "./dialect.ts";
import type { Sql } from "./tables.ts";

/** Names share this many locks in each space, which keeps a large batch within PostgreSQL's lock table. */
const locksPerSpace = 2048;

/**
 * Makes other transactions that name any of the same things wait until this one ends. Take it before reading
 * what you are about to change. `space` says what the names are, such as "dataset".
 */
export function lock(
  tx: Sql,
  space: string,
  names: (string | number)[],
  mode?: "exclusive" | "shared",
): Promise<void> {
  const numbers = names.map((name) => hashText(String(name)) % locksPerSpace);
  return lockNumbers(tx, hashText(space) | 0, numbers, mode);
}
