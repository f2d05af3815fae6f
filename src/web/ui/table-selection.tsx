import { Checkbox } from "./input.tsx";
import type { Column } from "./table-columns.ts";

export interface Selection {
  selected: ReadonlySet<string>;
  onChange: (selected: Set<string>) => void;
}

export function selectionColumn<Row>(
  rows: readonly Row[],
  rowKey: (row: Row) => string,
  { selected, onChange }: Selection,
): Column<Row> {
  const allSelected = rows.length > 0 && rows.every((row) => selected.has(rowKey(row)));
  return {
    id: "selection",
    width: 38,
    wrap: true,
    header: (
      <Checkbox
        aria-label="Select all loaded rows"
        checked={allSelected}
        indeterminate={!allSelected && selected.size > 0}
        onChange={(checked) => onChange(new Set(checked ? rows.map(rowKey) : []))}
      />
    ),
    cell: (row) => (
      <Checkbox
        aria-label="Select row"
        checked={selected.has(rowKey(row))}
        onChange={(checked) => {
          const next = new Set(selected);
          if (checked) next.add(rowKey(row));
          else next.delete(rowKey(row));
          onChange(next);
        }}
      />
    ),
  };
}
