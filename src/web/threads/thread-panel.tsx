import { ListTree } from "lucide-react";
import type { ReactNode } from "react";
import { latencyOf } from "../../lib/time.ts";
import { usePages } from "../frame/use-pages.ts";
import { Chat } from "../payloads/chat.tsx";
import type { WholeRun } from "../traces/run.ts";
import { Cost, RunScore, RunStatus } from "../traces/run-parts.tsx";
import { Button } from "../ui/button.tsx";
import { formatDuration } from "../ui/format.ts";
import { Content, Row, Section } from "../ui/layout.tsx";
import { Notice } from "../ui/notice.tsx";
import { SidePanel } from "../ui/side-panel.tsx";
import { QueryView } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { messagesOfTurn } from "./turn.ts";

interface ThreadPanelProps {
  project: string;
  id: string;
  onOpenTrace: (id: string) => void;
  onClose: () => void;
}

export function ThreadPanel({ project, id, onOpenTrace, onClose }: ThreadPanelProps): ReactNode {
  const turns = usePages(
    "threads.get",
    { project, id },
    {
      rows: ({ traces }) => traces,
      next: ({ nextCursor }) => nextCursor !== null && { cursor: nextCursor },
    },
  );
  return (
    <SidePanel label="Thread" title={`Thread ${id}`} defaultWidth={58} onClose={onClose}>
      <QueryView query={turns}>
        {(traces) => (
          <Content>
            {traces.map((trace, index) => (
              <Turn key={trace.id} number={index + 1} trace={trace} onOpen={() => onOpenTrace(trace.id)} />
            ))}
            {turns.hasNextPage && (
              <Button busy={turns.isFetching} onClick={() => turns.fetchNextPage()}>
                Show later turns
              </Button>
            )}
          </Content>
        )}
      </QueryView>
    </SidePanel>
  );
}

function Turn({ number, trace, onOpen }: { number: number; trace: WholeRun; onOpen: () => void }): ReactNode {
  const actions = (
    <Row>
      <RunStatus status={trace.status} />
      {trace.scores.map((score) => (
        <RunScore key={score.id} named score={score} />
      ))}
      <span className="muted">
        <Time value={trace.startTime} /> · {formatDuration(latencyOf(trace))} · <Cost usage={trace.usage} />
      </span>
      <Button size="small" icon={ListTree} onClick={onOpen}>
        Open trace
      </Button>
    </Row>
  );
  return (
    <Section title={`Turn ${number}`} actions={actions}>
      <Chat messages={messagesOfTurn(trace, number === 1)} />
      {trace.errorPreview && <Notice tone="bad">{trace.errorPreview}</Notice>}
    </Section>
  );
}
