import type { ReactNode } from "react";
import type { ImportPreview } from "../../client/dataset-files.ts";
import { textColumn } from "../ui/common-columns.tsx";
import { pluralize } from "../ui/format.ts";
import { Select } from "../ui/input.tsx";
import { Notice } from "../ui/notice.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { type Role, roles } from "./column-roles.ts";

interface PreviewProps {
  preview: ImportPreview;
  chosen: Map<string, Role>;
  onChange: (column: string, role: Role) => void;
}

/** On its side, with a row for each of the file's columns, so that a wide file fits. */
export function ImportPreviewTable({ preview, chosen, onChange }: PreviewProps): ReactNode {
  const { columns: names, rows, rowCount, holdsExamples, notes } = preview;
  const role: Column<string> = {
    id: "role",
    header: "Becomes",
    width: 180,
    cell: (name) => (
      <Select
        aria-label={`${name} becomes`}
        options={roles}
        value={chosen.get(name)}
        onChange={(next) => onChange(name, next)}
      />
    ),
  };
  const columns: Column<string>[] = [
    { id: "name", header: "Column", width: 140, cell: (name) => name },
    ...(holdsExamples ? [] : [role]),
    ...rows
      .slice(0, 2)
      .map((cells, index) =>
        textColumn<string>(`Example ${index + 1}`, (name) => cells[names.indexOf(name)] ?? null),
      ),
  ];
  return (
    <>
      <p>
        {pluralize(rowCount, "row")} and {pluralize(names.length, "column")}.
        {holdsExamples && " The rows are whole examples, and are imported as they are."}
      </p>
      {notes.map((note) => (
        <Notice key={note}>{note}</Notice>
      ))}
      <Table framed label="Columns of the file" rows={names} columns={columns} rowKey={(name) => name} />
    </>
  );
}
