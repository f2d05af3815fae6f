import { ChevronRight } from "lucide-react";
import { Children, type ReactNode, useEffect } from "react";
import styles from "./frame.module.css";
import { SidebarDrawer } from "./sidebar.tsx";

interface PageProps {
  /** Undefined while it loads. */
  title: string | undefined;
  /** Links to the pages above this one, outermost first. Several go in an array, with keys. */
  parents?: ReactNode;
  /** Stands after the title, such as a status badge. */
  detail?: ReactNode;
  actions?: ReactNode;
  /** A column that fills the window: a `Toolbar`, `Tabs`, then a `Table` or `Content`. */
  children: ReactNode;
}

export function Page({ title, parents, detail, actions, children }: PageProps): ReactNode {
  useEffect(() => {
    document.title = title ? `${title} · Plumbline` : "Plumbline";
  }, [title]);
  return (
    <>
      <header className={styles.header}>
        <SidebarDrawer />
        <nav className={styles.breadcrumbs} aria-label="Breadcrumbs">
          {Children.map(
            parents,
            (parent) =>
              parent && (
                <span className={styles.parent}>
                  {parent}
                  <ChevronRight />
                </span>
              ),
          )}
          {title !== undefined && <h1 className="truncate">{title}</h1>}
          {detail}
        </nav>
        {actions && <div className={styles.actions}>{actions}</div>}
      </header>
      {children}
    </>
  );
}
