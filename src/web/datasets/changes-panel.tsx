import { type ReactNode, useState } from "react";
import { formatTime as isoTime, parseTime } from "../../lib/time.ts";
import { useOperation } from "../frame/api.ts";
import { Badge } from "../ui/badge.tsx";
import { formatCount, formatTime } from "../ui/format.ts";
import { Content, Row, Spacer, Stack, Toolbar } from "../ui/layout.tsx";
import { ShowMore } from "../ui/long-text.tsx";
import { SidePanel } from "../ui/side-panel.tsx";
import { QueryView } from "../ui/states.tsx";
import { TextDiff } from "../ui/text-diff.tsx";
import type { Dataset, Example } from "./dataset.ts";
import { toJsonText } from "./example-form.ts";
import { VersionSelect } from "./version-select.tsx";

const kinds = ["modified", "added", "removed"] as const;
const changesAtOnce = 20;

interface ChangesPanelProps {
  dataset: Dataset;
  version: string;
  /** The version to compare with. Without it, the one before. */
  since: string | undefined;
  onSince: (version: string | undefined) => void;
  onClose: () => void;
}

export function ChangesPanel({ dataset, version, since, onSince, onClose }: ChangesPanelProps): ReactNode {
  const time = parseTime(version) ?? dataset.modifiedAt;
  const between = { dataset: dataset.id, from: since ?? isoTime(time - 1), to: version };
  const diff = useOperation("datasets.diff", between);
  const [shown, setShown] = useState(changesAtOnce);
  const changes = kinds.flatMap((kind) => diff.data?.[kind].map((id) => ({ kind, id })) ?? []);
  return (
    <SidePanel
      label="Changes"
      title={`Changes in the version of ${formatTime(time)}`}
      defaultWidth={60}
      onClose={onClose}
    >
      <Toolbar>
        <span className="muted">Compared with</span>
        <VersionSelect
          label="Compared with"
          datasetId={dataset.id}
          fallback="The version before"
          value={since}
          onChange={onSince}
        />
        <Spacer />
        {diff.data && kinds.map((kind) => `${formatCount(diff.data[kind].length)} ${kind}`).join(" · ")}
      </Toolbar>
      <QueryView query={diff}>
        {() => (
          <Content>
            {changes.slice(0, shown).map((each) => (
              <Change key={each.id} {...each} {...between} />
            ))}
            {changes.length > shown && (
              <ShowMore onClick={() => setShown(shown + changesAtOnce)}>
                {formatCount(changes.length - shown)}
              </ShowMore>
            )}
          </Content>
        )}
      </QueryView>
    </SidePanel>
  );
}

function contentOf(example: Example | undefined): string {
  return toJsonText(
    example && {
      inputs: example.inputs,
      outputs: example.outputs,
      metadata: example.metadata,
      splits: example.splits,
      ...(example.attachments.length > 0 && { attachments: example.attachments.map(({ name }) => name) }),
    },
  );
}

interface ChangeProps {
  kind: (typeof kinds)[number];
  id: string;
  dataset: string;
  from: string;
  to: string;
}

function Change({ kind, id, dataset, from, to }: ChangeProps): ReactNode {
  const before = useOperation("examples.get", { dataset, id, version: from }, { enabled: kind !== "added" });
  const after = useOperation("examples.get", { dataset, id, version: to }, { enabled: kind !== "removed" });
  const awaited = [before, after].find(({ isEnabled, data }) => isEnabled && !data);
  return (
    <Stack gap={2}>
      <Row>
        <Badge>{kind}</Badge>
        <code className="muted">{id}</code>
      </Row>
      {awaited ? (
        <QueryView query={awaited}>{() => null}</QueryView>
      ) : (
        <TextDiff before={contentOf(before.data)} after={contentOf(after.data)} />
      )}
    </Stack>
  );
}
