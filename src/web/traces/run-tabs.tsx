import type { ComponentType, ReactNode } from "react";
import { isJsonObject, stringifyJson } from "../../lib/json.ts";
import { Attachments } from "../payloads/attachments.tsx";
import { Payload } from "../payloads/payload.tsx";
import { hasMetadata, hasTag } from "../run-list/conditions.ts";
import { FilterBy } from "../run-list/filter-by.tsx";
import { Badge } from "../ui/badge.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { JsonViewer } from "../ui/json-viewer.tsx";
import { Fact, Facts, Row, Section } from "../ui/layout.tsx";
import { LongText } from "../ui/long-text.tsx";
import { Notice } from "../ui/notice.tsx";
import type { WholeRun } from "./run.ts";
import { RunScores } from "./run-scores.tsx";

export interface RunTab {
  value: string;
  label: string;
  Body: ComponentType<{ run: WholeRun }>;
}

/** The tabs that need nothing but the run, and so suit a shared trace too. */
export const runTabs: RunTab[] = [
  { value: "run", label: "Run", Body: Overview },
  { value: "metadata", label: "Metadata", Body: Metadata },
  { value: "raw", label: "Raw", Body: ({ run }) => <CodeBlock code={stringifyJson(run, 2)} /> },
];

function Overview({ run }: { run: WholeRun }): ReactNode {
  return (
    <>
      {run.error && (
        <Notice tone="bad">
          <code>
            <LongText text={run.error} limit={1500} />
          </code>
        </Notice>
      )}
      <RunScores scores={run.scores} />
      <Payload title="Input" value={run.inputs} />
      <Payload title="Output" value={run.outputs} />
      <Attachments attachments={run.attachments} />
    </>
  );
}

function Metadata({ run }: { run: WholeRun }): ReactNode {
  const { metadata, ...others } = isJsonObject(run.extra) ? run.extra : {};
  const entries = Object.entries(isJsonObject(metadata) ? metadata : {});
  const inAnyStep = !run.isRoot;
  return (
    <>
      {run.tags.length > 0 && (
        <Section title="Tags">
          <Row gap={1}>
            {run.tags.map((tag) => (
              <FilterBy key={tag} condition={hasTag(tag)} inAnyStep={inAnyStep}>
                <Badge>{tag}</Badge>
              </FilterBy>
            ))}
          </Row>
        </Section>
      )}
      <Section title="Metadata">
        {entries.length === 0 && <p className="muted">None</p>}
        <Facts list>
          {entries.map(([key, value]) => (
            <Fact key={key} label={key}>
              {isJsonObject(value) || Array.isArray(value) || String(value).length > 200 ? (
                <JsonViewer bare value={value} />
              ) : (
                <FilterBy condition={hasMetadata(key, value)} inAnyStep={inAnyStep}>
                  {String(value)}
                </FilterBy>
              )}
            </Fact>
          ))}
        </Facts>
      </Section>
      {Object.keys(others).length > 0 && (
        <Section title="Runtime and parameters">
          <JsonViewer value={others} />
        </Section>
      )}
      {Array.isArray(run.events) && run.events.length > 0 && (
        <Section title="Events">
          <JsonViewer value={run.events} />
        </Section>
      )}
    </>
  );
}
