import { Code, ListFilter, SearchX, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "../ui/button.tsx";
import { formatTime } from "../ui/format.ts";
import { Select } from "../ui/input.tsx";
import { Spacer, Toolbar } from "../ui/layout.tsx";
import { Popover } from "../ui/popover.tsx";
import { SearchInput } from "../ui/search-input.tsx";
import { EmptyState } from "../ui/states.tsx";
import { Segmented } from "../ui/tabs.tsx";
import { ConditionBuilder } from "./condition-builder.tsx";
import { chipsOf, withCondition } from "./conditions.ts";
import { FilterDialog } from "./filter-dialog.tsx";
import { periods, projectRoute, useSelection, useSetProjectParameters } from "./parameters.ts";
import styles from "./run-list.module.css";

const scopes = [
  { value: "roots", label: "Traces" },
  { value: "all", label: "Steps" },
];

export function useAddCondition(): (condition: string, inAnyStep?: boolean) => void {
  const parameters = projectRoute.useSearch();
  const set = useSetProjectParameters();
  return (condition, inAnyStep) => {
    const name = inAnyStep && parameters.runs !== "all" ? "treeFilter" : "filter";
    set({
      [name]: withCondition(parameters[name], condition),
      view: undefined,
      run: undefined,
      step: undefined,
    });
  };
}

/** Search, filter and period, which every tab of a project shares. Its children stand at the far end. */
export function FilterBar({ withSteps, children }: { withSteps?: boolean; children?: ReactNode }): ReactNode {
  const { q = "", period = "", from, to } = projectRoute.useSearch();
  const selection = useSelection();
  const set = useSetProjectParameters();
  const addCondition = useAddCondition();
  const [editor, setEditor] = useState<"builder" | "text">();
  const chips = chipsOf(selection);
  const fixed = (from ?? to) && {
    value: "fixed",
    label: `${selection.from ? formatTime(selection.from) : "…"} to ${selection.to ? formatTime(selection.to) : "now"}`,
  };
  return (
    <>
      <Toolbar>
        <SearchInput
          className={styles.search}
          label="Search inputs and outputs"
          value={q}
          onChange={(next) => set({ q: next, view: undefined }, { replace: true })}
        />
        <Popover
          label="Add a condition"
          trigger={<Button icon={ListFilter}>Filter</Button>}
          open={editor === "builder"}
          onOpenChange={(open) => setEditor(open ? "builder" : undefined)}
        >
          <ConditionBuilder
            selection={selection}
            onAdd={(condition, inAnyStep) => {
              addCondition(condition, inAnyStep);
              setEditor(undefined);
            }}
          >
            <Button variant="ghost" icon={Code} onClick={() => setEditor("text")}>
              Edit as text
            </Button>
          </ConditionBuilder>
        </Popover>
        <Select
          aria-label="Period"
          options={fixed ? [fixed, ...periods] : periods}
          value={fixed ? fixed.value : period}
          onChange={(next) => set({ period: next, from: undefined, to: undefined })}
        />
        {withSteps && (
          <Segmented
            label="Rows"
            options={scopes}
            value={selection.rootsOnly ? "roots" : "all"}
            onChange={(runs) => set({ runs: runs === "all" ? runs : undefined })}
          />
        )}
        <Spacer />
        {children}
        {chips.length > 0 && (
          <ul className={styles.conditions} aria-label="Conditions">
            {chips.map(({ key, label, without }) => (
              <li key={key}>
                <button
                  type="button"
                  className="truncate"
                  title="Edit as text"
                  onClick={() => setEditor("text")}
                >
                  {label}
                </button>
                <button
                  type="button"
                  aria-label="Remove condition"
                  onClick={() => set({ ...without, view: undefined })}
                >
                  <X />
                </button>
              </li>
            ))}
          </ul>
        )}
      </Toolbar>
      {editor === "text" && (
        <FilterDialog
          selection={selection}
          onApply={(filters) => set({ ...filters, view: undefined })}
          onClose={() => setEditor(undefined)}
        />
      )}
    </>
  );
}

/** What an empty list says. Its children say what to do if nothing is filtered. */
export function NoMatches({ children }: { children?: ReactNode }): ReactNode {
  const { search, filter, treeFilter, from, to } = useSelection();
  const navigate = projectRoute.useNavigate();
  if ((search ?? filter ?? treeFilter ?? from ?? to) === undefined)
    return (
      <EmptyState icon={SearchX} title="Nothing here yet">
        {children}
      </EmptyState>
    );
  return (
    <EmptyState
      icon={SearchX}
      title="Nothing matches"
      action={
        <Button onClick={() => navigate({ search: ({ tab }) => ({ tab }) })}>
          Clear the search, filter and period
        </Button>
      }
    >
      {search && "Search looks for whole words."}
    </EmptyState>
  );
}
