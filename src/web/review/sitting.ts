import { messageOf } from "../../lib/errors.ts";
import { call, hasStatus, queryClient } from "../frame/api.ts";
import { toast } from "../ui/toast.tsx";
import { type Draft, Drafts, parseOutput } from "./drafts.ts";
import type { BlindItem, Queue } from "./queue.ts";

/** The one in view, and those that follow it without a wait. */
const held = 3;
const retryMs = 3000;

interface SittingState {
  /** The first is in view. */
  items: BlindItem[];
  /** Whether the server has been asked since the last answer. */
  isCurrent: boolean;
  unsent: number;
  failure: string | null;
  last: { item: BlindItem; draft: Draft } | null;
}

/** One reviewer's time at a queue. The page never waits for it: it sends answers and fetches items behind. */
export class Sitting {
  readonly drafts: Drafts;
  state: SittingState = { items: [], isCurrent: false, unsent: 0, failure: null, last: null };
  #listener: (() => void) | null = null;
  #skips: string[] = [];
  #work = Promise.resolve();
  #timer: number | undefined;

  constructor(
    readonly queue: Pick<Queue, "id" | "reservationSeconds">,
    reviewerId: string,
  ) {
    this.drafts = new Drafts(`review.${reviewerId}.${queue.id}`);
  }

  subscribe = (listener: () => void): (() => void) => {
    this.#listener = listener;
    this.#sync();
    return () => {
      this.#listener = null;
      clearTimeout(this.#timer);
      // If this fails, the reservations lapse.
      this.#work = this.#work.then(() => this.#release()).catch(() => undefined);
    };
  };

  complete(item: BlindItem, draft: Draft): void {
    this.drafts.write(item.id, { ...draft, isDone: true });
    this.#set({ last: { item, draft } });
    this.#advance(item);
  }

  skip(item: BlindItem): void {
    this.#skips.push(item.id);
    this.#advance(item);
  }

  /** Opens the last answer again. The server keeps it until another replaces it. */
  back(): void {
    const { last } = this.state;
    if (!last) return;
    this.#work = this.#work.then(() => {
      if (!this.drafts.read(last.item.id).isDone) this.drafts.write(last.item.id, last.draft);
      this.#set({
        items: [last.item, ...this.state.items.filter(({ id }) => id !== last.item.id)],
        last: null,
      });
    });
  }

  startOver(): void {
    this.#sync(() => this.#release());
  }

  async #release(): Promise<void> {
    await call("reviews.release", { queue: this.queue.id });
    queryClient.invalidateQueries({ predicate: ({ queryKey }) => String(queryKey[0]).startsWith("queues.") });
  }

  #set(changes: Partial<SittingState>): void {
    this.state = { ...this.state, ...changes, unsent: this.drafts.unsent().length };
    this.#listener?.();
  }

  #advance({ id }: BlindItem): void {
    this.#set({ items: this.state.items.filter((item) => item.id !== id), isCurrent: false });
    this.#sync();
  }

  #sync(first?: () => Promise<void>): void {
    this.#work = this.#work.then(async () => {
      try {
        await first?.();
        for (const item of this.drafts.unsent()) await this.#send(item);
        await this.#fetch();
      } catch (error) {
        this.#set({ failure: messageOf(error) });
      }
      clearTimeout(this.#timer);
      const renewalMs = Math.min(30_000, (this.queue.reservationSeconds * 1000) / 3);
      if (this.#listener)
        this.#timer = window.setTimeout(() => this.#sync(), this.state.failure ? retryMs : renewalMs);
    });
  }

  async #send(item: string): Promise<void> {
    const draft = this.drafts.read(item);
    if (!draft.isDone) return;
    const { answers, note, output } = draft;
    try {
      const { datasetError } = await call("reviews.submit", {
        item,
        answers,
        note,
        correctedOutput: output === null ? null : parseOutput(output),
      });
      if (datasetError)
        toast(`The review is saved, but its output made no example. ${datasetError}`, { tone: "bad" });
      if (JSON.stringify(this.drafts.read(item)) === JSON.stringify(draft)) this.drafts.write(item, null);
    } catch (error) {
      if (![404, 409, 413, 422].some((status) => hasStatus(error, status))) throw error;
      // Trying again cannot help. If the item is still there, it comes back with these answers filled in.
      this.drafts.write(item, { ...draft, isDone: false });
      toast(`A review was not saved. ${messageOf(error)}`, { tone: "bad" });
    }
  }

  async #fetch(): Promise<void> {
    const queue = this.queue.id;
    for (const skip of [...this.#skips]) {
      await call("reviews.release", { queue, skip });
      this.#skips.shift();
    }
    const { items } = await call("reviews.next", { queue, count: held, except: this.drafts.unsent() });
    const passed = [...this.drafts.unsent(), ...this.#skips];
    const inView = this.state.items.slice(0, 1);
    const following = items.filter(({ id }) => !passed.includes(id) && id !== inView[0]?.id);
    this.#set({ items: [...inView, ...following], isCurrent: passed.length === 0, failure: null });
    queryClient.invalidateQueries({ queryKey: ["queues.get"] });
  }
}
