import type { ReactNode } from "react";
import type { Output } from "../frame/api.ts";
import { Badge, type Tone } from "../ui/badge.tsx";

export type Alert = Output<"alerts.get">;

export const alertRefreshMs = 3000;

export const states: Record<Alert["state"], { label: string; tone: Tone }> = {
  ok: { label: "OK", tone: "good" },
  firing: { label: "Firing", tone: "bad" },
  unknown: { label: "Cannot tell", tone: "warning" },
  paused: { label: "Paused", tone: "neutral" },
};

export function AlertState({ alert: { state, reading } }: { alert: Alert }): ReactNode {
  if (state === "unknown" && !reading) return <Badge>Not checked yet</Badge>;
  return (
    <Badge tone={states[state].tone} title={reading?.text}>
      {states[state].label}
    </Badge>
  );
}
