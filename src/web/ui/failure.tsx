import type { ReactNode } from "react";
import { messageOf } from "../../lib/errors.ts";
import { LongText } from "./long-text.tsx";
import { Notice } from "./notice.tsx";

/** Why the server refused, beside the form that asked. Nothing without an error. */
export function Failure({ error, tone = "bad" }: { error: unknown; tone?: "bad" | "warning" }): ReactNode {
  if (!error) return null;
  return (
    <Notice tone={tone}>
      <LongText text={messageOf(error)} />
    </Notice>
  );
}
