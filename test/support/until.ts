import { setTimeout as sleep } from "node:timers/promises";

/** Polls until `look` returns something truthy, and returns that. */
export async function until<Value>(
  look: () => Value | Promise<Value>,
  milliseconds = 60_000,
): Promise<Exclude<Value, false | null | undefined>> {
  const deadline = Date.now() + milliseconds;
  for (;;) {
    const value = await look();
    if (value) return value as Exclude<Value, false | null | undefined>;
    if (Date.now() > deadline) throw new Error(`Still not true after ${milliseconds} ms: ${look}`);
    await sleep(25);
  }
}
