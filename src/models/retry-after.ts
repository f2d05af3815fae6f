const unitMs: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const longestWaitMs = 3_600_000;

/** Google's `"retryDelay": "34s"`, OpenAI's "try again in 1m30.5s" and Azure's "retry after 6 seconds". */
const delayInBody =
  /(?:"retryDelay":\s*"|try again in |retry (?:in|after) )((?:[\d.]{1,20} ?(?:ms|[smh])){1,3})/i;

/** How long the provider asks us to wait, at most an hour. Null if it does not say. */
export function retryAfterMs(headers: Record<string, string | undefined>, body: string): number | null {
  const header = headers["retry-after"] || undefined;
  const wait = [
    Number(headers["retry-after-ms"] || undefined),
    Number(header) * 1000,
    Date.parse(header ?? "") - Date.now(),
    durationMs(delayInBody.exec(body)?.[1]),
  ].find(Number.isFinite);
  return wait === undefined ? null : Math.ceil(Math.min(longestWaitMs, Math.max(0, wait)));
}

function durationMs(duration: string | undefined): number {
  if (!duration) return Number.NaN;
  const parts = [...duration.toLowerCase().matchAll(/([\d.]+) ?(ms|[smh])/g)];
  return parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (unitMs[unit] ?? 0), 0);
}
