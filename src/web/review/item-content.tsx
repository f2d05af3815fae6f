import type { ReactNode } from "react";
import { Attachments } from "../payloads/attachments.tsx";
import { Chat } from "../payloads/chat.tsx";
import { Payload } from "../payloads/payload.tsx";
import { messagesOfTurn } from "../threads/turn.ts";
import { Section, Stack } from "../ui/layout.tsx";
import { LongText } from "../ui/long-text.tsx";
import { Notice } from "../ui/notice.tsx";
import type { BlindItem } from "./queue.ts";
import styles from "./review.module.css";

function Aftermath({ error, attachments }: BlindItem["runs"][number]): ReactNode {
  return (
    <>
      {error && (
        <Notice tone="bad">
          <LongText text={error} />
        </Notice>
      )}
      <Attachments attachments={attachments} />
    </>
  );
}

/** It takes the focus, so that the arrow keys scroll it. */
const focus = (element: HTMLElement | null): void => element?.focus();

export function ItemContent({ item: { kind, runs } }: { item: BlindItem }): ReactNode {
  const titled = runs.map((run, index) => ({
    run,
    index,
    title: { run: "Output", thread: `Turn ${index + 1}`, pair: index === 0 ? "A" : "B" }[kind],
  }));
  return (
    <article ref={focus} tabIndex={-1} aria-label="Item" className={styles.item}>
      {kind !== "thread" && <Payload title="Input" value={runs[0]?.inputs} />}
      <div className={kind === "pair" ? styles.sides : styles.turns}>
        {titled.map(({ run, index, title }) => (
          <Stack key={title}>
            {kind === "thread" ? (
              <Section title={title}>
                <Chat messages={messagesOfTurn(run, index === 0)} />
              </Section>
            ) : (
              <Payload title={title} value={run.outputs} />
            )}
            <Aftermath {...run} />
          </Stack>
        ))}
      </div>
    </article>
  );
}
