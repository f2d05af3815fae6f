import { createContext, type ReactNode, use } from "react";
import styles from "./run-list.module.css";

/** Adds a condition to the list's filter. `inAnyStep` says that it describes a run below the root. */
export const AddCondition = createContext<((condition: string, inAnyStep?: boolean) => void) | null>(null);

interface FilterByProps {
  condition: string;
  inAnyStep?: boolean;
  children: ReactNode;
}

/** A value that filters the list when clicked. Where there is no list, it is just the value. */
export function FilterBy({ condition, inAnyStep, children }: FilterByProps): ReactNode {
  const add = use(AddCondition);
  if (!add) return children;
  return (
    <button
      type="button"
      className={styles.value}
      title="Filter by this"
      onClick={() => add(condition, inAnyStep)}
    >
      {children}
    </button>
  );
}
