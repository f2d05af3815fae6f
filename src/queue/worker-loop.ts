import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import type { Database } from "../db/database.ts";

/** Other processes' commits and work that comes due are noticed within this time. */
const pollMilliseconds = 500;
/** A stream of commits causes no more than one look for work in this time. */
const restMilliseconds = 10;

/** Calls `look` after each commit, finished task and poll interval. `look` starts tasks through `spawn`. */
export class WorkerLoop {
  readonly #stopping = new AbortController();
  readonly #tasks = new Set<Promise<void>>();
  readonly #running: Promise<void>;
  #wake: () => void = () => {};

  constructor(
    db: Database,
    readonly log: Logger,
    look: (loop: WorkerLoop) => Promise<void>,
  ) {
    // Each task under way listens for the stop.
    setMaxListeners(0, this.signal);
    const stopListening = db.onCommit(() => this.#wake());
    this.#running = this.#run(look).finally(stopListening);
  }

  /** Aborts when the process is stopping. */
  get signal(): AbortSignal {
    return this.#stopping.signal;
  }

  spawn(work: Promise<void>): void {
    const task = work
      .then(() => this.#wake())
      .catch((error) => this.log.error({ err: error }, "Background work failed, and will be tried again"))
      .finally(() => this.#tasks.delete(task));
    this.#tasks.add(task);
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#wake();
    await this.#running;
    await Promise.all(this.#tasks);
  }

  async #run(look: (loop: WorkerLoop) => Promise<void>): Promise<void> {
    const poll = setInterval(() => this.#wake(), pollMilliseconds);
    while (!this.signal.aborted) {
      const woken = new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      await look(this).catch((error) => this.log.error({ err: error }, "Could not look for background work"));
      await Promise.all([woken, sleep(restMilliseconds)]);
    }
    clearInterval(poll);
  }
}
