import type { ReactNode } from "react";
import { ThreadPanel } from "../threads/thread-panel.tsx";
import { TracePanel } from "../traces/trace-panel.tsx";
import { projectRoute, useSetProjectParameters } from "./parameters.ts";

/** The trace or thread that the URL names. Closing a thread's trace goes back to the thread. */
export function OpenDetail({ onMove }: { onMove?: (by: 1 | -1) => void }): ReactNode {
  const { projectId } = projectRoute.useParams();
  const { run, step, thread } = projectRoute.useSearch();
  const set = useSetProjectParameters();
  if (run) {
    return (
      <TracePanel
        runId={run}
        stepId={step}
        onStep={(id) => set({ step: id }, { replace: true })}
        onMove={onMove}
        onClose={() => set({ run: undefined, step: undefined })}
      />
    );
  }
  return (
    thread && (
      <ThreadPanel
        key={thread}
        project={projectId}
        id={thread}
        onOpenTrace={(id) => set({ run: id })}
        onClose={() => set({ thread: undefined })}
      />
    )
  );
}
