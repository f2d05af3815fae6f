import { ArrowDown, ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./table.module.css";
import type { Column, Sort } from "./table-columns.ts";

interface HeaderCellProps<Row> {
  column: Column<Row>;
  sort: Sort | undefined;
  onSort: (sort: Sort) => void;
}

export function HeaderCell<Row>({ column, sort, onSort }: HeaderCellProps<Row>): ReactNode {
  const current = sort?.column === column.id ? sort : undefined;
  const content = <span className={column.wrap ? undefined : "truncate"}>{column.header}</span>;
  // Figures, which stand at the end of their cells, are first sorted from the largest.
  const descending = current ? !current.descending : column.align === "end";
  return (
    <th
      scope="col"
      className={styles.heading}
      data-align={column.align}
      aria-sort={current && (current.descending ? "descending" : "ascending")}
    >
      {column.sortable || column.sortValue ? (
        <button type="button" onClick={() => onSort({ column: column.id, descending })}>
          {content}
          {current && (current.descending ? <ArrowDown /> : <ArrowUp />)}
        </button>
      ) : (
        content
      )}
    </th>
  );
}
