import { flag } from "../../db/tables.ts";
import type { PriceOverride } from "../../models/prices.ts";
import { ownTotals } from "../cost.ts";
import type { RunFields } from "../run-update.ts";
import { type StoredRun, type Totals, totalNames } from "../tables.ts";
import type { Draft } from "./draft.ts";

/**
 * Keeps the links, trace ids and totals of a batch's runs right in any order of arrival. Changes travel up as
 * differences, so a batch costs the same however large its traces already are. `drafts` must hold every stored
 * ancestor of the batch's runs, and the orphans that wait for them.
 */
export class Tree {
  /** A sender may give only the parent. Until that arrives, the parent's id stands in for the trace's. */
  readonly #movedTraces = new Map<string, string>();
  readonly #hasChildren = new Set<string>();

  constructor(
    readonly drafts: Map<string, Draft>,
    readonly prices: readonly PriceOverride[],
  ) {}

  /** Takes a run's parent and trace from the first update that names them. */
  place(run: StoredRun, { parentId, traceId }: RunFields): void {
    if (parentId && run.parentId === null && parentId !== run.id) {
      run.parentId = parentId;
      run.isOrphan = 1;
      run.isRoot = 0;
    }
    if (run.parentId === null) run.isRoot = flag(run.project !== null);
    if (run.traceId === run.id) this.#moveTrace(run, traceId ?? run.parentId ?? run.id);
  }

  /** Joins orphans to parents that are now here, and passes new usage up to the roots. */
  settle(): void {
    for (const draft of this.drafts.values()) this.#refreshOwnTotals(draft);
    for (const { run } of this.drafts.values()) if (run.isOrphan) this.#link(run);
    for (const { run } of this.drafts.values()) this.#passUpIds(run);
    for (const { run } of this.drafts.values()) run.traceId = this.#currentTrace(run.traceId);
  }

  /** Stand-in trace ids that stored rows may still carry, each with the id that replaces it. */
  movedStoredTraces(): [from: string, to: string][] {
    const stored = new Set(Array.from(this.drafts.values(), ({ stored }) => stored?.traceId));
    return [...this.#movedTraces.keys()]
      .filter((from) => stored.has(from))
      .map((from) => [from, this.#currentTrace(from)]);
  }

  #currentTrace(traceId: string): string {
    let current = traceId;
    for (let next = this.#movedTraces.get(current); next; next = this.#movedTraces.get(current))
      current = next;
    if (current !== traceId) this.#movedTraces.set(traceId, current);
    return current;
  }

  #moveTrace(run: StoredRun, traceId: string): void {
    const [from, to] = [this.#currentTrace(run.traceId), this.#currentTrace(traceId)];
    if (from !== to && (from === run.id || from === run.parentId)) this.#movedTraces.set(from, to);
    run.traceId = traceId;
  }

  #parentOf(run: StoredRun): StoredRun | undefined {
    return run.isOrphan || run.parentId === null ? undefined : this.drafts.get(run.parentId)?.run;
  }

  #link(run: StoredRun): void {
    const parent = this.drafts.get(run.parentId as string)?.run;
    if (!parent || this.#wouldLoop(run, parent)) return;
    run.isOrphan = 0;
    run.isRoot = 0;
    this.#hasChildren.add(parent.id);
    if (run.traceId === parent.id) this.#moveTrace(run, parent.traceId);
    this.#passUp(run, noTotals);
  }

  /** Threads and users are made of roots, but much instrumentation names them only on the model's call. */
  #passUpIds(run: StoredRun): void {
    for (const field of ["threadId", "userId"] as const) {
      if (run[field] === null) continue;
      for (let parent = this.#parentOf(run); parent?.[field] === null; parent = this.#parentOf(parent))
        parent[field] = run[field];
    }
  }

  #wouldLoop(run: StoredRun, parent: StoredRun): boolean {
    if (!this.#hasChildren.has(run.id) && !this.drafts.get(run.id)?.stored) return false;
    let ancestor: StoredRun | undefined = parent;
    while (ancestor && ancestor !== run) ancestor = this.#parentOf(ancestor);
    return ancestor === run;
  }

  #refreshOwnTotals({ run, stored }: Draft): void {
    const isUnchanged =
      stored?.usage === run.usage &&
      stored.model === run.model &&
      stored.provider === run.provider &&
      stored.runType === run.runType &&
      stored.startTime === run.startTime;
    const own = run.usageFromChildren || isUnchanged ? null : ownTotals(run, this.prices);
    if (!own) return;
    const before = totalsOf(run);
    Object.assign(run, own);
    this.#passUp(run, before);
  }

  /** Tells the ancestors of `run` that its totals are no longer `before`. */
  #passUp(run: StoredRun, before: Totals): void {
    if (run.totalTokens === null && run.totalCost === null) return;
    let [child, childBefore] = [run, before];
    for (let parent = this.#parentOf(child); parent; parent = this.#parentOf(child)) {
      const parentBefore = totalsOf(parent);
      for (const name of totalNames) {
        const others = parent.usageFromChildren ? parent[name] : null;
        const sum = (others ?? 0) + (child[name] ?? 0) - (childBefore[name] ?? 0);
        // What only a withdrawn report had is unknown again, and not zero.
        parent[name] =
          sum === 0 && child[name] === null && (others === null || childBefore[name] !== null) ? null : sum;
      }
      parent.usageFromChildren = 1;
      [child, childBefore] = [parent, parentBefore];
    }
  }
}

function totalsOf(source: Partial<Totals>): Totals {
  const totals = {} as Totals;
  for (const name of totalNames) totals[name] = source[name] ?? null;
  return totals;
}

const noTotals = totalsOf({});
