/** An item as its reviewer sees it: no score, no label, and no id, name or metadata that would lead to one. */
import { z } from "zod";
import type { Context } from "../access/context.ts";
import { distinct } from "../lib/collections.ts";
import { hashText } from "../lib/hash.ts";
import { loadRuns } from "../runs/query/find.ts";
import { describeRuns, runDetail } from "../runs/views.ts";
import { type Item, itemKinds } from "./tables.ts";

export const blindItem = z.object({
  id: z.string(),
  kind: z.enum(itemKinds),
  runs: z
    .array(runDetail.pick({ inputs: true, outputs: true, error: true, attachments: true }))
    .describe("One run, a thread's turns, or a pair's A and B"),
});

/** Each reviewer gets a pair's sides in an order of their own, so that a liking for the first cancels out. */
export const isSwapped = (item: Item, reviewerId: string): boolean =>
  hashText(`${item.id} ${reviewerId}`) % 2 === 1;

export async function showBlind(context: Context, item: Item): Promise<z.output<typeof blindItem>> {
  const { db, workspace, actor } = context;
  let runs = await loadRuns(db.read, workspace, { ids: distinct([item.runId, item.otherRunId]) });
  const [first] = runs;
  if (item.kind === "thread" && first?.threadId)
    runs = await loadRuns(db.read, workspace, {
      projects: [item.project],
      threadIds: [first.threadId],
      isRoot: true,
      to: first.startTime + 1,
    });
  if (item.kind === "pair" && (first?.id === item.runId) === isSwapped(item, actor.id)) runs.reverse();
  const details = await describeRuns(context, runs);
  return {
    id: item.id,
    kind: item.kind,
    runs: details.map(({ inputs, outputs, error, attachments }) => ({ inputs, outputs, error, attachments })),
  };
}
