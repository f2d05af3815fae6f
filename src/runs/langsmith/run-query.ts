import { z } from "zod";
import type { Scope } from "../../access/context.ts";
import { notFound } from "../../lib/errors.ts";
import { bothOf } from "../../lib/filter/filter.ts";
import { parseFilter } from "../../lib/filter/parse.ts";
import { id, listOf, queryBoolean, wireTime } from "../../lib/schemas.ts";
import { findProjects } from "../projects/projects.ts";
import type { RunSelection } from "../query/selection.ts";
import { searchFor } from "../selection-input.ts";
import { runTypes } from "../tables.ts";

/** Clients send an empty list for "any". */
export const ids = listOf(id)
  .nullish()
  .transform((list) => (list?.length ? list : undefined));

export const wireRunType = z.string().toLowerCase().pipe(z.enum(runTypes));

export const wireFilters = z.object({
  filter: z.string().nullish(),
  trace_filter: z.string().nullish(),
  tree_filter: z.string().nullish(),
});

export function fromWireFilters(wire: z.output<typeof wireFilters>, words?: string | null): RunSelection {
  return {
    filter: bothOf(parseFilter(wire.filter), searchFor(words)),
    traceFilter: parseFilter(wire.trace_filter),
    treeFilter: parseFilter(wire.tree_filter),
  };
}

export const wireSelection = wireFilters.extend({
  session: ids,
  id: ids,
  reference_example: ids,
  trace: id.nullish(),
  parent_run: id.nullish(),
  run_type: wireRunType.nullish(),
  is_root: queryBoolean.nullish(),
  execution_order: z.number().nullish(),
  error: queryBoolean.nullish(),
  start_time: wireTime.nullish(),
  end_time: wireTime.nullish(),
  query: z.string().nullish(),
});

export async function projectSerials(scope: Scope, projectIds: string[]): Promise<number[]> {
  const projects = await findProjects(scope, "id", projectIds);
  const missing = projectIds.find((wanted) => !projects.some(({ id }) => id === wanted));
  if (missing) throw notFound(`Project ${missing}`);
  return projects.map(({ serial }) => serial);
}

export async function fromWireSelection(
  scope: Scope,
  wire: z.output<typeof wireSelection>,
): Promise<RunSelection> {
  if (wire.id) return { ids: wire.id };
  return {
    projects: wire.session && (await projectSerials(scope, wire.session)),
    traceIds: wire.trace ? [wire.trace] : undefined,
    parentId: wire.parent_run ?? undefined,
    exampleIds: wire.reference_example,
    runType: wire.run_type ?? undefined,
    isRoot: wire.is_root ?? (wire.execution_order === 1 || undefined),
    failed: wire.error ?? undefined,
    from: wire.start_time ?? undefined,
    to: wire.end_time ?? undefined,
    ...fromWireFilters(wire, wire.query),
  };
}
