import { useSearch } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useSetParameters } from "../frame/use-parameters.ts";
import { TracePanel } from "../traces/trace-panel.tsx";

type Parameters = { run?: string; step?: string };

export function useOpenRun(): (run: string | undefined) => void {
  const set = useSetParameters<Parameters>();
  return (run) => set({ run, step: undefined });
}

/** The trace that the URL names. J and K move through `runIds`. */
export function OpenRun({ runIds }: { runIds: string[] }): ReactNode {
  const { run, step }: Parameters = useSearch({ strict: false });
  const [set, open] = [useSetParameters<Parameters>(), useOpenRun()];
  if (!run) return null;
  return (
    <TracePanel
      runId={run}
      stepId={step}
      onStep={(next) => set({ step: next }, { replace: true })}
      onMove={runIds.includes(run) ? (by) => open(runIds[runIds.indexOf(run) + by] ?? run) : undefined}
      onClose={() => open(undefined)}
    />
  );
}
