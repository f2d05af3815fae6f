import { Workflow } from "lucide-react";
import type { ReactNode } from "react";
import { withCondition } from "../run-list/conditions.ts";
import type { Selection } from "../run-list/parameters.ts";
import { ButtonLink } from "../ui/button.tsx";

export const rootRuns = "eq(is_root, true)";

/** Opens the form of a rule that takes what the list shows. */
export function FilterToRule({
  selection: { project, rootsOnly, search, filter, treeFilter },
}: {
  selection: Selection;
}): ReactNode {
  const own = withCondition(filter, search && `search(${JSON.stringify(search)})`);
  // A rule without a filter takes roots alone, and one with a filter takes any step.
  const stated = rootsOnly ? withCondition(own, rootRuns) : (own ?? `or(${rootRuns}, not(${rootRuns}))`);
  return (
    <ButtonLink
      icon={Workflow}
      aria-label="Filter to rule"
      title="Make a rule of this filter"
      to="/rules/new"
      search={{ source: project, filter: stated, treeFilter: treeFilter ?? undefined }}
    />
  );
}
