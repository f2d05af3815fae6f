import type { ReactNode } from "react";
import styles from "./code-block.module.css";
import { CopyButton } from "./copy-button.tsx";
import { LongText } from "./long-text.tsx";

export function CodeBlock({ code }: { code: string }): ReactNode {
  return (
    <div className={styles.block}>
      <pre>
        <LongText text={code} limit={20_000} />
      </pre>
      <CopyButton text={code} />
    </div>
  );
}
