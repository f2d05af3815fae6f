import { Link } from "@tanstack/react-router";
import { Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useOperation } from "../frame/api.ts";
import { Attachments } from "../payloads/attachments.tsx";
import { Payload } from "../payloads/payload.tsx";
import { Badge } from "../ui/badge.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { Content, Fact, Facts, Row } from "../ui/layout.tsx";
import { SidePanel } from "../ui/side-panel.tsx";
import { QueryView } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import type { Dataset } from "./dataset.ts";
import { DeleteExamples } from "./example-actions.tsx";
import { ExampleDialog } from "./example-dialog.tsx";

export function Splits({ names }: { names: string[] }): ReactNode {
  return (
    <Row gap={1}>
      {names.map((name) => (
        <Badge key={name}>{name}</Badge>
      ))}
    </Row>
  );
}

interface ExamplePanelProps {
  dataset: Dataset;
  id: string;
  version: string | undefined;
  onClose: () => void;
}

export function ExamplePanel({ dataset, id, version, onClose }: ExamplePanelProps): ReactNode {
  const query = useOperation("examples.get", { dataset: dataset.id, id, version });
  const [dialog, setDialog] = useState<"edit" | "delete">();
  const closeDialog = (): void => setDialog(undefined);
  const actions = query.data && version === undefined && (
    <>
      <Button icon={Pencil} onClick={() => setDialog("edit")}>
        Edit
      </Button>
      <IconButton icon={Trash2} label="Delete example" onClick={() => setDialog("delete")} />
    </>
  );
  return (
    <SidePanel
      label="Example"
      title={
        <>
          Example <CopyButton label="Copy the example's id" text={id} />
        </>
      }
      actions={actions}
      onClose={onClose}
    >
      <QueryView query={query}>
        {(example) => (
          <Content key={id}>
            <Facts>
              <Fact label="Changed">
                <Time value={example.modifiedAt} />
              </Fact>
              <Fact label="Splits">
                <Splits names={example.splits} />
              </Fact>
              {example.sourceRunId && (
                <Fact label="Source">
                  <Link
                    to="/traces/$runId"
                    params={{ runId: example.sourceRunId }}
                    search={{ step: example.sourceRunId }}
                  >
                    Open its trace
                  </Link>
                </Fact>
              )}
            </Facts>
            <Payload title="Input" value={example.inputs} />
            <Payload title="Reference output" value={example.outputs} />
            <Payload title="Metadata" value={example.metadata} />
            <Attachments attachments={example.attachments} />
          </Content>
        )}
      </QueryView>
      {dialog === "edit" && <ExampleDialog dataset={dataset} example={query.data} onClose={closeDialog} />}
      {dialog === "delete" && (
        <DeleteExamples dataset={dataset} ids={[id]} onDone={onClose} onClose={closeDialog} />
      )}
    </SidePanel>
  );
}
