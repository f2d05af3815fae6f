import { z } from "zod";
import type { Scope } from "../access/context.ts";
import { bothOf, type Filter } from "../lib/filter/filter.ts";
import { parseFilter } from "../lib/filter/parse.ts";
import { micros, reference } from "../lib/schemas.ts";
import { getProject } from "./projects/projects.ts";
import { compileSelection, type RunSelection } from "./query/selection.ts";

export const runCriteria = z.object({
  rootsOnly: z.boolean().default(true),
  search: z.string().optional().describe("Words to find. With rootsOnly, in any run of the trace"),
  filter: z.string().optional(),
  traceFilter: z.string().optional().describe("Tests the root of each run's trace"),
  treeFilter: z.string().optional().describe("Tests whether any run of the trace passes"),
});

/** How operations are told which runs of a project are meant. */
export const selectionInput = runCriteria.extend({
  project: reference,
  from: micros.optional(),
  to: micros.optional(),
});

export type SelectionInput = z.output<typeof selectionInput>;

export const searchFor = (text: string | null | undefined): Filter | undefined =>
  text?.trim() ? { kind: "search", text } : undefined;

/** Throws what a list with these criteria would. */
export function checkCriteria(criteria: z.output<typeof runCriteria>): void {
  compileSelection(0, toFilters(criteria));
}

export async function toSelection(scope: Scope, input: SelectionInput): Promise<RunSelection> {
  const { serial } = await getProject(scope, input.project);
  return { projects: [serial], from: input.from, to: input.to, ...toFilters(input) };
}

function toFilters(input: z.output<typeof runCriteria>): RunSelection {
  const search = searchFor(input.search);
  return {
    isRoot: input.rootsOnly || undefined,
    filter: bothOf(parseFilter(input.filter), input.rootsOnly ? undefined : search),
    traceFilter: parseFilter(input.traceFilter),
    treeFilter: bothOf(parseFilter(input.treeFilter), input.rootsOnly ? search : undefined),
  };
}
