import type { LucideIcon } from "lucide-react";

export const navigationGroups = ["Observe", "Evaluate", "Improve", "Workspace"] as const;

export interface NavigationEntry {
  group: (typeof navigationGroups)[number];
  label: string;
  icon: LucideIcon;
  to: string;
}
