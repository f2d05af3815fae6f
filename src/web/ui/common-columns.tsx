import { ImageIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "./badge.tsx";
import { formatCount } from "./format.ts";
import { imageDataUrl } from "./image-data-url.ts";
import { missing } from "./missing.tsx";
import type { Column } from "./table-columns.ts";
import { Time } from "./time.tsx";

export const nameColumns: Column<{ name: string; description: string | null }>[] = [
  {
    id: "name",
    header: "Name",
    width: 200,
    grow: 1,
    cell: ({ name }) => <strong>{name}</strong>,
    sortValue: ({ name }) => name,
  },
  {
    id: "description",
    header: "Description",
    width: 160,
    grow: 2,
    cell: ({ description }) => <span className="muted">{description}</span>,
  },
];

/** The start of a payload. That of an image would be a line of base64. */
export function Preview({ text }: { text: string | null }): ReactNode {
  if (text === null) return missing;
  return imageDataUrl(text) ? <Badge icon={ImageIcon}>Image</Badge> : text;
}

export function textColumn<Row>(header: string, text: (row: Row) => string | null): Column<Row> {
  return { id: header, header, width: 180, grow: 2, cell: (row) => <Preview text={text(row)} /> };
}

export function countColumn<Row>(header: string, count: (row: Row) => number): Column<Row> {
  return {
    id: header,
    header,
    width: 100,
    align: "end",
    cell: (row) => formatCount(count(row)),
    sortValue: count,
  };
}

export function timeColumn<Row>(header: string, time: (row: Row) => number | null): Column<Row> {
  return {
    id: header,
    header,
    width: 150,
    align: "end",
    cell: (row) => <Time value={time(row)} />,
    sortValue: time,
  };
}

/** For a list that loads in pages, where sorting the loaded rows would mislead. */
export const unsorted = <Row,>(column: Column<Row>): Column<Row> => ({ ...column, sortValue: undefined });
