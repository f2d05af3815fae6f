const memoryMilliseconds = 250;

/** How much of the recent time some task was under way. */
export class Occupancy {
  #tasks = 0;
  #share = 0;
  #measuredAt = performance.now();

  /** From 0 to 1. */
  share(): number {
    const now = performance.now();
    const kept = Math.exp((this.#measuredAt - now) / memoryMilliseconds);
    this.#share = this.#share * kept + (this.#tasks > 0 ? 1 - kept : 0);
    this.#measuredAt = now;
    return this.#share;
  }

  async during<Result>(task: Promise<Result>): Promise<Result> {
    this.share();
    this.#tasks++;
    try {
      return await task;
    } finally {
      this.share();
      this.#tasks--;
    }
  }
}
