import type { ReactNode } from "react";
import { RequestError } from "../../client/client.ts";
import { messageOf } from "../../lib/errors.ts";
import type { Output } from "../frame/api.ts";
import { Failure } from "../ui/failure.tsx";
import { Notice } from "../ui/notice.tsx";

export type Preview = Output<"builder.preview">;
export type Plan = Preview["plan"];

const tones = { evaluator: "warning", infrastructure: "bad", note: "neutral" } as const;

export function Findings({ findings }: { findings: Preview["findings"] }): ReactNode {
  return findings.map(({ kind, message }) => (
    <Notice key={message} tone={tones[kind]}>
      {message}
    </Notice>
  ));
}

/** A refused key or a server that is down must not be taken for the evaluator's fault. */
export function StepFailure({ error }: { error: unknown }): ReactNode {
  const isOurs =
    error instanceof RequestError && error.status < 500 && ![401, 403, 429].includes(error.status);
  return (
    <Failure
      error={error && (isOurs ? error : `Infrastructure error, not the evaluator's: ${messageOf(error)}`)}
    />
  );
}

export const fieldsText = (fields: string[]): string => fields.join(", ") || "None of the inputs or outputs";
