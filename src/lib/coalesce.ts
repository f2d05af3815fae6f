interface Waiting<Item, Result> {
  item: Item;
  resolve: (result: Result) => void;
  reject: (error: unknown) => void;
}

interface CoalesceOptions<Item> {
  /** How many flushes may be under way at once. */
  concurrency: number;
  /** A flush takes items until their weights reach 1. */
  weigh: (item: Item) => number;
}

/**
 * Joins the calls that arrive while earlier ones are being flushed. A lone call never waits. If a joint flush
 * fails, its items are tried one by one, so that a bad item fails alone.
 */
export function coalesce<Item, Result>(
  flush: (items: Item[]) => Promise<Result[]>,
  { concurrency, weigh }: CoalesceOptions<Item>,
): (item: Item) => Promise<Result> {
  const waiting: Waiting<Item, Result>[] = [];
  let running = 0;

  async function settle(group: Waiting<Item, Result>[]): Promise<void> {
    try {
      const results = await flush(group.map(({ item }) => item));
      for (const [index, { resolve }] of group.entries()) resolve(results[index] as Result);
    } catch (error) {
      if (group.length === 1) group[0]?.reject(error);
      else for (const single of group) await settle([single]);
    }
  }

  async function drain(): Promise<void> {
    running++;
    // Lets calls from the same turn of the event loop join the first.
    await new Promise(setImmediate);
    while (waiting.length > 0) {
      let count = 0;
      for (let weight = 0; count < waiting.length && weight < 1; count++) {
        weight += weigh((waiting[count] as Waiting<Item, Result>).item);
      }
      await settle(waiting.splice(0, count));
    }
    running--;
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, resolve, reject });
      if (running < concurrency) void drain();
    });
}
