import { Link } from "@tanstack/react-router";
import { type ReactNode, useEffect, useRef } from "react";
import { Payload } from "../payloads/payload.tsx";
import { Failure } from "../ui/failure.tsx";
import { formatCost, formatDuration, formatTokens } from "../ui/format.ts";
import { Row, Spacer, Stack } from "../ui/layout.tsx";
import { Spinner } from "../ui/spinner.tsx";
import styles from "./playground.module.css";
import type { Reply } from "./use-replies.ts";

export function ReplyView({ reply }: { reply: Reply | undefined }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const { text, isStreaming, result, problem } = reply ?? {};
  useEffect(() => {
    if (isStreaming !== undefined) box.current?.scrollIntoView({ block: "nearest" });
  }, [isStreaming]);

  return (
    <Stack ref={box} gap={3} aria-live="polite" aria-busy={isStreaming}>
      {!reply && <p className="muted">Choose Run to see its reply.</p>}
      {result?.outputs != null ? (
        <Payload title="Reply" value={result.outputs} />
      ) : (
        text && <p className={styles.streaming}>{text}</p>
      )}
      {isStreaming && <Spinner />}
      <Failure error={problem ?? result?.error} />
      {result && (
        <Row>
          <span className="muted numeric">
            {formatDuration(result.latency)} · {formatTokens(result.usage.totalTokens)} tokens ·{" "}
            {formatCost(result.usage.costUsd, result.usage.totalTokens)}
          </span>
          <Spacer />
          <Link to="/traces/$runId" params={{ runId: result.runId }} target="_blank">
            Open its trace
          </Link>
        </Row>
      )}
    </Stack>
  );
}
