import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./tone.module.css";

export type Tone = "neutral" | "accent" | "good" | "bad" | "warning";

interface BadgeProps {
  tone?: Tone;
  icon?: LucideIcon;
  title?: string;
  children: ReactNode;
}

export function Badge({ tone = "neutral", icon: Icon, title, children }: BadgeProps): ReactNode {
  return (
    <span className={styles.badge} data-tone={tone} title={title}>
      {Icon && <Icon />}
      <span className="truncate">{children}</span>
    </span>
  );
}
