import { sql } from "kysely";
import { type Condition, isOneOf } from "../../db/filter-sql.ts";
import type { Sql } from "../../db/tables.ts";
import { conjunctsOf, type Filter } from "../../lib/filter/filter.ts";
import { metadataTest, tagTest } from "./fields.ts";
import { isNarrow, type RunSelection } from "./selection.ts";

/** With more label sets than this, walking the project by time fills a page sooner than sorting them all. */
const rareSetLimit = 1500;

/**
 * Neither planner can know whether a metadata value is rare or everywhere, so we look. Returns a condition that
 * leads from a rare value that the selection requires straight to its runs.
 */
export async function findNarrowing(
  handle: Sql,
  workspace: number,
  selection: RunSelection,
): Promise<Condition | undefined> {
  if (isNarrow(selection, {})) return undefined;
  for (const filter of [selection.filter, selection.traceFilter, selection.treeFilter]) {
    for (const term of filter ? conjunctsOf(filter) : []) {
      const lookup = labelLookup(term);
      if (!lookup) continue;
      const { rows } = await sql<{ labelSet: number }>`
        select label_set from labels where ${lookup.test} and labels.workspace = ${workspace}
        limit ${sql.lit(rareSetLimit + 1)}`.execute(handle);
      if (rows.length > rareSetLimit) continue;
      const inSets = isOneOf(
        sql.raw(`runs.${lookup.column}`),
        rows.map(({ labelSet }) => labelSet),
      );
      return filter === selection.filter
        ? inSets
        : sql`runs.trace_id in (select trace_id from runs where ${inSets})`;
    }
  }
  return undefined;
}

function labelLookup(term: Filter): { column: string; test: Condition } | null {
  if (term.kind === "comparison" && term.field === "tags") return { column: "tag_set", test: tagTest(term) };
  if (term.kind !== "entry" || term.collection !== "metadata") return null;
  const namesKey = conjunctsOf(term.test).some(
    (test) => test.kind === "comparison" && test.field === "key" && test.operator === "eq",
  );
  return namesKey ? { column: "metadata_set", test: metadataTest(term.test) } : null;
}
