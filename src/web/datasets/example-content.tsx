/** How examples are drawn, for people who are signed in and for those who have a public link. */
import type { ReactNode } from "react";
import { stringifyJson } from "../../lib/json.ts";
import type { Output } from "../frame/api.ts";
import { Attachments } from "../payloads/attachments.tsx";
import { Payload } from "../payloads/payload.tsx";
import { Badge } from "../ui/badge.tsx";
import { textColumn, timeColumn, unsorted } from "../ui/common-columns.tsx";
import { Content, Fact, Facts, Row } from "../ui/layout.tsx";
import type { Column } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import type { Example } from "./dataset.ts";

export function Splits({ names }: { names: string[] }): ReactNode {
  return (
    <Row gap={1}>
      {names.map((name) => (
        <Badge key={name}>{name}</Badge>
      ))}
    </Row>
  );
}

export const exampleColumns: Column<Output<"examples.list">["examples"][number]>[] = [
  textColumn("Input", ({ inputPreview }) => inputPreview),
  textColumn("Reference output", ({ outputPreview }) => outputPreview),
  { id: "splits", header: "Splits", width: 160, cell: ({ splits }) => <Splits names={splits} /> },
  {
    id: "metadata",
    header: "Metadata",
    width: 140,
    grow: 1,
    cell: ({ metadata }) => (
      <code className="muted">
        {stringifyJson(metadata ?? {})
          .slice(1, -1)
          .slice(0, 200)}
      </code>
    ),
  },
  unsorted(timeColumn("Changed", ({ modifiedAt }) => modifiedAt)),
];

/** Its children are further facts. */
export function ExampleContent({ example, children }: { example: Example; children?: ReactNode }): ReactNode {
  return (
    <Content>
      <Facts>
        <Fact label="Changed">
          <Time value={example.modifiedAt} />
        </Fact>
        <Fact label="Splits">
          <Splits names={example.splits} />
        </Fact>
        {children}
      </Facts>
      <Payload title="Input" value={example.inputs} />
      <Payload title="Reference output" value={example.outputs} />
      <Payload title="Metadata" value={example.metadata} />
      <Attachments attachments={example.attachments} />
    </Content>
  );
}
