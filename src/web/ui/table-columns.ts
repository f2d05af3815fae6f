import type { ReactNode } from "react";

export interface Column<Row> {
  id: string;
  header: ReactNode;
  cell: (row: Row) => ReactNode;
  /** The least width, in pixels. */
  width: number;
  /** Its share of the spare width. */
  grow?: number;
  align?: "end";
  /** Lets the cell take several lines. Rows then grow to fit. */
  wrap?: boolean;
  /** Sorts in the browser by this value. For a list that is loaded whole. */
  sortValue?: (row: Row) => number | string | null | undefined;
  /** Sorts on the server: the table only reports the choice through `onSortChange`. */
  sortable?: boolean;
}

export interface Sort {
  column: string;
  descending: boolean;
}

const collator = new Intl.Collator(undefined, { numeric: true });

/** Rows without a value come last in either direction. */
export function sortRows<Row>(rows: readonly Row[], columns: Column<Row>[], sort?: Sort): readonly Row[] {
  const sortValue = columns.find(({ id }) => id === sort?.column)?.sortValue;
  if (!sort || !sortValue) return rows;
  return rows.toSorted((firstRow, secondRow) => {
    const [first, second] = [sortValue(firstRow), sortValue(secondRow)];
    if (first == null || second == null) return Number(first == null) - Number(second == null);
    const order =
      typeof first === "number" && typeof second === "number"
        ? first - second
        : collator.compare(String(first), String(second));
    return sort.descending ? -order : order;
  });
}
