import { Button } from "./button.tsx";
import type { Column } from "./table.tsx";

/** A last column of small buttons, by their labels. */
export function rowActions<Row>(actionsOf: (row: Row) => Record<string, () => unknown>): Column<Row> {
  return {
    id: "actions",
    header: <span className="visually-hidden">Actions</span>,
    width: 160,
    align: "end",
    cell: (row) =>
      Object.entries(actionsOf(row)).map(([label, onClick]) => (
        <Button key={label} size="small" variant="ghost" onClick={onClick}>
          {label}
        </Button>
      )),
  };
}
