// biome-ignore-all lint/suspicious/noArrayIndexKey: the pieces of a diff never move
import { diffWordsWithSpace } from "diff";
import { type ReactNode, useMemo } from "react";
import block from "./code-block.module.css";
import { LongText } from "./long-text.tsx";
import styles from "./text-diff.module.css";

/** Beyond this many changed words a diff is slow to find and no help to read, so both texts are shown whole. */
const maxEditLength = 1000;

export function TextDiff({ before, after }: { before: string; after: string }): ReactNode {
  const pieces = useMemo(
    () =>
      diffWordsWithSpace(before, after, { maxEditLength }) ?? [
        { value: before, removed: true, added: false },
        { value: after, removed: false, added: true },
      ],
    [before, after],
  );
  return (
    <div className={block.block}>
      <pre className={styles.diff}>
        {pieces.map(({ value, added, removed }, index) => {
          const Piece = added ? "ins" : removed ? "del" : "span";
          return (
            <Piece key={index}>
              <LongText text={value} />
            </Piece>
          );
        })}
      </pre>
    </div>
  );
}
