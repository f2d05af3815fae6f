import { ChevronDown, ChevronUp, Maximize2 } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink, IconButton } from "../ui/button.tsx";
import { SidePanel } from "../ui/side-panel.tsx";
import { useShortcut } from "../ui/use-shortcut.ts";
import { rootOf, Trace, useTrace } from "./trace.tsx";
import { TraceActions } from "./trace-actions.tsx";

interface TracePanelProps {
  /** A trace, or any of its runs. */
  runId: string;
  stepId: string | undefined;
  onStep: (id: string) => void;
  /** Opens the row before or after this one. */
  onMove?: (by: 1 | -1) => void;
  onClose: () => void;
}

/** A trace beside whatever list it was opened from. */
export function TracePanel({ runId, stepId, onStep, onMove, onClose }: TracePanelProps): ReactNode {
  const trace = useTrace(runId);
  const root = rootOf(trace);
  useShortcut("j", () => onMove?.(1));
  useShortcut("k", () => onMove?.(-1));
  const actions = (
    <>
      {root && <TraceActions root={root} />}
      {onMove && <IconButton icon={ChevronUp} label="Previous (K)" onClick={() => onMove(-1)} />}
      {onMove && <IconButton icon={ChevronDown} label="Next (J)" onClick={() => onMove(1)} />}
      <ButtonLink
        variant="ghost"
        icon={Maximize2}
        aria-label="Open as a page"
        title="Open as a page"
        to="/traces/$runId"
        params={{ runId }}
        search={{ step: stepId }}
      />
    </>
  );
  return (
    <SidePanel
      label="Trace"
      title={root?.name ?? "Trace"}
      defaultWidth={76}
      actions={actions}
      onClose={onClose}
    >
      <Trace trace={trace} runId={runId} stepId={stepId} onStep={onStep} />
    </SidePanel>
  );
}
