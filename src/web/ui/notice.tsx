import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "./badge.tsx";
import styles from "./tone.module.css";

const icons = { neutral: Info, accent: Info, good: CircleCheck, bad: CircleAlert, warning: TriangleAlert };

interface NoticeProps {
  tone?: Tone;
  action?: ReactNode;
  children: ReactNode;
}

/** A message that stays on the page. */
export function Notice({ tone = "neutral", action, children }: NoticeProps): ReactNode {
  const Icon = icons[tone];
  return (
    <div className={styles.notice} data-tone={tone} role={tone === "bad" ? "alert" : undefined}>
      <Icon />
      <div className={styles.message}>{children}</div>
      {action}
    </div>
  );
}
