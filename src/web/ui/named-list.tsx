import { SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Toolbar } from "./layout.tsx";
import { SearchInput } from "./search-input.tsx";
import { EmptyState } from "./states.tsx";
import { type Column, Table } from "./table.tsx";

interface NamedListProps<Row> {
  label: string;
  rows: Row[];
  columns: Column<Row>[];
  onOpen: (row: Row) => void;
}

/** A whole list of named things, with a box that narrows it by name. */
export function NamedList<Row extends { id: string; name: string }>({
  rows,
  ...table
}: NamedListProps<Row>): ReactNode {
  const [search, setSearch] = useState("");
  return (
    <>
      <Toolbar>
        <SearchInput label="Search by name" value={search} onChange={setSearch} />
      </Toolbar>
      <Table
        {...table}
        rows={rows.filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()))}
        rowKey={({ id }) => id}
        empty={<EmptyState icon={SearchX} title="No name holds this text" />}
      />
    </>
  );
}
