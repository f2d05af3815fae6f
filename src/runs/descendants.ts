import { groupBy } from "../lib/collections.ts";
import type { StoredRun } from "./tables.ts";

/** The members of a trace that lie below one of its runs, in the order given. */
export function descendantsOf<Member extends Pick<StoredRun, "id" | "parentId">>(
  id: string,
  members: Member[],
): Member[] {
  const childrenOf = groupBy(members, ({ parentId }) => parentId);
  const family = new Set([id]);
  // A set's iterator also visits what is added on the way.
  for (const member of family) for (const child of childrenOf.get(member) ?? []) family.add(child.id);
  return members.filter((member) => member.id !== id && family.has(member.id));
}
