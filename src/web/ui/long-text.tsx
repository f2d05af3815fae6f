import { type ReactNode, useState } from "react";
import { formatCount } from "./format.ts";
import styles from "./long-text.module.css";

const revealedAtOnce = 100_000;

/** Text with its line breaks. Laying out megabytes would freeze the page, so long text comes in steps. */
export function LongText({ text, limit = 3000 }: { text: string; limit?: number }): ReactNode {
  const [steps, setSteps] = useState(0);
  const end = limit + steps * revealedAtOnce;
  // Hiding a few last words behind a button would save nothing.
  if (text.length <= end + limit / 5) return <span className={styles.text}>{text}</span>;
  return (
    <span className={styles.text}>
      {text.slice(0, end).replace(/[\ud800-\udbff]$/, "")}…{" "}
      <ShowMore onClick={() => setSteps(steps + 1)}>{formatCount(text.length - end)} characters</ShowMore>
    </span>
  );
}

/** Its children say how much is left. */
export function ShowMore({ onClick, children }: { onClick: () => void; children: ReactNode }): ReactNode {
  return (
    <button type="button" className={styles.more} onClick={onClick}>
      Show more ({children} left)
    </button>
  );
}
