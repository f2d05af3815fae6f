import { z } from "zod";
import type { Scope } from "../access/context.ts";
import { bothOf, type Filter } from "../lib/filter/filter.ts";
import { parseFilter } from "../lib/filter/parse.ts";
import { micros, reference } from "../lib/schemas.ts";
import { getProject } from "./projects/projects.ts";
import type { RunSelection } from "./query/selection.ts";

/** How operations are told which runs of a project are meant. */
export const selectionInput = z.object({
  project: reference,
  rootsOnly: z.boolean().default(true),
  search: z.string().optional().describe("Words to find. With rootsOnly, in any run of the trace"),
  filter: z.string().optional(),
  traceFilter: z.string().optional().describe("Tests the root of each run's trace"),
  treeFilter: z.string().optional().describe("Tests whether any run of the trace passes"),
  from: micros.optional(),
  to: micros.optional(),
});

export const searchFor = (text: string | null | undefined): Filter | undefined =>
  text?.trim() ? { kind: "search", text } : undefined;

export async function toSelection(
  scope: Scope,
  input: z.output<typeof selectionInput>,
): Promise<RunSelection> {
  const search = searchFor(input.search);
  return {
    projects: [(await getProject(scope, input.project)).serial],
    isRoot: input.rootsOnly || undefined,
    from: input.from,
    to: input.to,
    filter: bothOf(parseFilter(input.filter), input.rootsOnly ? undefined : search),
    traceFilter: parseFilter(input.traceFilter),
    treeFilter: bothOf(parseFilter(input.treeFilter), input.rootsOnly ? search : undefined),
  };
}
