/** What the scripted and the interactive flow share. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "../../client/client.ts";
import type { Review } from "./text.ts";

export interface NewOptions {
  project?: string;
  purpose?: string;
  quality?: string;
  never?: string;
  prefix?: string;
  model?: string;
  choose?: string;
  plan?: string;
  savePlan?: string;
  testTraces: number;
  rate?: number;
  cap?: number;
  yes?: boolean;
  json?: boolean;
}

const patienceMilliseconds = 30_000;

/** Attaches it, and waits a while for its first scores. */
export async function attachAndReview(
  client: Client,
  project: string,
  evaluator: string,
  samplingRate: number,
  weeklyCapUsd?: number,
): Promise<Review> {
  const { rule, hash } = await client.builder.previewRule({ project, evaluator, samplingRate, weeklyCapUsd });
  await client.builder.attach({ ...rule, hash });
  for (const deadline = Date.now() + patienceMilliseconds; ; await sleep(200)) {
    const review = await client.builder.review({ project, evaluator });
    if (
      review.isSettled ||
      review.findings.some(({ kind }) => kind === "infrastructure") ||
      Date.now() > deadline
    )
      return review;
  }
}
