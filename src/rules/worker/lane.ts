import { Slots } from "../../lib/slots.ts";

const window = { least: 8, first: 128, most: 2000 };
/** A trickle, so that code scores never stop altogether. */
const whileYielding = { count: 20, milliseconds: 1000 };
const batchMilliseconds = { short: 300, long: 1500 };

/** How many evaluations of one rule a worker holds at once. */
export class Lane {
  /** Limits a judge's calls under way. */
  readonly slots: Slots | null;
  #held = 0;
  #leasedAt = 0;
  #window: number;

  /** A judge holds enough to keep its calls busy. Code holds what it gets through in a moment, whatever its speed. */
  constructor(readonly calls: number | null) {
    this.slots = calls === null ? null : new Slots(calls);
    this.#window = calls === null ? window.first : 2 * calls;
  }

  /** How many to lease now. None until a batch is worth its transaction. */
  room(isYielding: boolean): number {
    const free = this.#window - this.#held;
    if (this.calls !== null) return free >= this.#window / 4 ? free : 0;
    if (free < this.#window / 2) return 0;
    if (!isYielding) return Math.floor(this.#window / 2);
    return performance.now() - this.#leasedAt > whileYielding.milliseconds ? whileYielding.count : 0;
  }

  /** `work` calls `onDone` as each evaluation ends. */
  async carry(count: number, work: (onDone: () => void) => Promise<void>): Promise<void> {
    const [start, wasFull] = [performance.now(), count >= Math.floor(this.#window / 2)];
    let left = count;
    this.#leasedAt = start;
    this.#held += count;
    try {
      await work(() => {
        left--;
        this.#held--;
      });
    } finally {
      this.#held -= left;
    }
    if (this.calls !== null) return;
    const took = performance.now() - start;
    if (took > batchMilliseconds.long) this.#window = Math.max(window.least, this.#window / 2);
    else if (wasFull && took < batchMilliseconds.short)
      this.#window = Math.min(window.most, this.#window * 2);
  }
}
