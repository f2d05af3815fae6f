import type { ReactNode } from "react";
import { Content } from "./layout.tsx";
import styles from "./workbench.module.css";

/** A form, beside what it would do. Each side scrolls alone; a narrow page stacks them. */
export function Workbench({ aside, children }: { aside: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className={styles.workbench}>
      <Content>{children}</Content>
      <Content>{aside}</Content>
    </div>
  );
}

/** Fields side by side, in equal shares. */
export function FieldRow({ children }: { children: ReactNode }): ReactNode {
  return <div className={styles.fields}>{children}</div>;
}

/** The strip under a workbench that holds its primary button. */
export function ActionBar({ children }: { children: ReactNode }): ReactNode {
  return <footer className={styles.bar}>{children}</footer>;
}
