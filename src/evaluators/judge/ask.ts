import type { Scope } from "../../access/context.ts";
import type { JsonObject } from "../../lib/json.ts";
import { clip } from "../../lib/text.ts";
import { ModelError } from "../../models/model-error.ts";
import type { RunUpdate } from "../../runs/run-update.ts";
import { type Budget, CapReached } from "../../spend/meter.ts";
import { failed, type Outcome, type Result, type Score } from "../outcome.ts";
import { type CallRecord, spanOfCall } from "./spans.ts";
import { findJson } from "./verdict.ts";

const attemptsForUnreadable = 3;

export type Question = CallRecord & {
  /** The scores, or what is wrong with the verdict. */
  read(verdict: JsonObject): Score[] | string;
};

/** Asks again only if the reply holds no JSON. A wrong verdict fails at once: asking until it fits would bias it. */
export async function askJudge({ meter }: Scope, budget: Budget, question: Question): Promise<Outcome> {
  const { model, request } = question;
  const spans: RunUpdate[] = [];
  let costUsd: number | null = 0;
  const end = (result: Result, log?: string): Outcome => ({
    ...result,
    spans,
    costUsd,
    log: log && clip(log, 16_000),
  });

  for (let attempt = 1; ; attempt++) {
    const call = await meter
      .call(budget, model, request, { isRetry: attempt > 1 })
      .catch((error: Error) => error);
    if (call instanceof CapReached) return end({ status: "capped", reason: call.message });
    if (call instanceof ModelError) return end(resultOf(call));
    if (call instanceof Error) throw call;
    costUsd = costUsd === null || call.costUsd === null ? null : costUsd + call.costUsd;
    // An outage is tried many times, and what never reached the model is not worth a trace each.
    if (call.error?.kind !== "outage" || call.error.mayBeBilled) spans.push(spanOfCall(question, call));
    if (call.error) return end(resultOf(call.error), call.reply?.text);

    const { text, finishReason } = call.reply;
    const verdict = findJson(text);
    const scores = verdict && question.read(verdict);
    if (Array.isArray(scores)) return end({ status: "scored", scores });
    if (scores) return end(failed("evaluator", scores), text);
    if (attempt < attemptsForUnreadable) continue;
    const cause =
      finishReason === "length" ? ` It was cut off at ${request.maxOutputTokens} tokens: allow more.` : "";
    return end(failed("evaluator", `The judge's reply was not JSON, in ${attempt} attempts.${cause}`), text);
  }
}

function resultOf({ kind, message, retryAfterMs }: ModelError): Result {
  if (kind === "outage") return { status: "waiting", reason: message, retryAfterMs };
  return failed(kind === "configuration" ? "infrastructure" : "data", message);
}
