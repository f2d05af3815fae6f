import type { ReactNode } from "react";
import { Button } from "./button.tsx";
import { formatCount } from "./format.ts";
import styles from "./selection-bar.module.css";

/** Floats over a table while rows are selected. Its children are what can be done with them. */
export function SelectionBar({
  count,
  onClear,
  children,
}: {
  count: number;
  onClear: () => void;
  children: ReactNode;
}): ReactNode {
  return (
    <section className={styles.bar} aria-label="Selected rows">
      <strong>{formatCount(count)} selected</strong>
      {children}
      <Button variant="ghost" onClick={onClear}>
        Clear
      </Button>
    </section>
  );
}
