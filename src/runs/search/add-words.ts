import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { builtFile } from "../../lib/built-file.ts";
import type { Addition, Buckets } from "./index-thread.ts";

/** After this long without work, the thread gives its memory back. */
const idleMilliseconds = 15_000;

let idle: { thread: Worker; timer: NodeJS.Timeout } | undefined;

/** The buckets with the words of these runs added. */
export async function addWords(addition: Addition): Promise<Buckets> {
  const thread =
    idle?.thread ??
    new Worker(builtFile("index-thread.js"), { resourceLimits: { maxYoungGenerationSizeMb: 12 } });
  clearTimeout(idle?.timer);
  idle = undefined;
  thread.postMessage(addition);
  // A thread that fails has ended, and is not kept.
  const [buckets] = await once(thread, "message");
  thread.unref();
  const end = (): void => {
    if (idle?.thread === thread) idle = undefined;
    void thread.terminate();
  };
  idle = { thread, timer: setTimeout(end, idleMilliseconds).unref() };
  return buckets;
}
