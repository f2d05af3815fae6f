import { leavesOf } from "../lib/filter/filter.ts";
import { parseFilter } from "../lib/filter/parse.ts";
import { hashText } from "../lib/hash.ts";
import type { RunSelection } from "../runs/query/selection.ts";
import { type Run, type StoredRun, sampleRange } from "../runs/tables.ts";
import type { Rule } from "./tables.ts";

export type Criteria = Pick<Rule, "kind" | "dataset" | "filter" | "traceFilter" | "treeFilter">;

const parsed = new Map<string, RunSelection>();
const mostRemembered = 2000;

/** Equal for rules that match the same runs. */
export const criteriaKey = ({ kind, dataset, filter, traceFilter, treeFilter }: Criteria): string =>
  JSON.stringify([kind === "thread" || dataset !== null || !filter, filter, traceFilter, treeFilter]);

/** Only a project's rule with a run filter takes child runs. Parsed once, because ingest asks for each batch. */
export function selectionOf(criteria: Criteria): RunSelection {
  const key = criteriaKey(criteria);
  const [rootsOnly, ...filters] = JSON.parse(key) as [boolean, ...(string | null)[]];
  if (!parsed.has(key)) {
    const [filter, traceFilter, treeFilter] = filters.map(parseFilter);
    if (parsed.size >= mostRemembered) parsed.clear();
    parsed.set(key, { isRoot: rootsOnly || undefined, filter, traceFilter, treeFilter });
  }
  return parsed.get(key) as RunSelection;
}

export function readsScores(criteria: Criteria): boolean {
  const { filter, traceFilter, treeFilter } = selectionOf(criteria);
  const leaves = [filter, traceFilter, treeFilter].flatMap((one) => (one ? leavesOf(one) : []));
  return leaves.some((leaf) => leaf.kind === "entry" && leaf.collection === "feedback");
}

/** Whether matching depends on more than the run itself, and so must wait for its trace to settle. */
export const looksBeyondRun = (criteria: Criteria): boolean =>
  Boolean(criteria.traceFilter || criteria.treeFilter) || readsScores(criteria);

/** Whatever the filter says, a rule takes only finished runs, and never a judge's own. */
export const canMatch = (run: StoredRun): run is Run =>
  run.project !== null && run.endTime !== null && run.isJudgeTrace === 0;

/** By a hash of the id, so that a replay picks the same runs, and a lower rate picks some of a higher one's. */
export function isSampled({ kind, samplingRate }: Pick<Rule, "kind" | "samplingRate">, run: Run): boolean {
  const sample = kind === "thread" ? hashText(run.threadId ?? "") >>> 1 : run.sample;
  return sample < samplingRate * sampleRange;
}
