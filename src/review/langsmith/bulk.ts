/** Filling, emptying and exporting a whole queue. */
import { z } from "zod";
import { endpoint } from "../../access/endpoint.ts";
import { groupBy } from "../../lib/collections.ts";
import { invalid } from "../../lib/errors.ts";
import { limits } from "../../lib/limits.ts";
import { id, wireTime } from "../../lib/schemas.ts";
import { formatTime } from "../../lib/time.ts";
import { getProject } from "../../runs/projects/projects.ts";
import { scanRuns } from "../../runs/query/find.ts";
import { addItems, type NewItem, runItem } from "../fill.ts";
import { itemsIn } from "../items.ts";
import { getQueue, removeFromQueue, rubricOf } from "../queues.ts";
import { toWireKey } from "./reviews.ts";

const ids = z.array(id).max(limits.runsQueued);

export const bulkEndpoints = [
  endpoint({
    route: "POST /annotation-queues/populate",
    permission: "write",
    input: z.object({ queue_id: id, session_ids: ids }),
    async handler(context, { queue_id, session_ids }) {
      const { db, workspace } = context;
      const queue = await getQueue(context, queue_id);
      const items: NewItem[] = [];
      for (const experiment of session_ids) {
        const { serial, name, datasetId } = await getProject(context, experiment);
        if (datasetId === null) throw invalid(`"${name}" is not an experiment on a dataset`);
        for await (const runs of scanRuns(db.read, workspace, { projects: [serial], isRoot: true })) {
          if (items.push(...runs.map(runItem)) > limits.runsQueued)
            throw invalid(`At most ${limits.runsQueued} runs can be added at once. Draw a sample instead`);
        }
      }
      return { added: (await db.write((tx) => addItems(tx, queue.id, items.reverse()))).added };
    },
  }),
  endpoint({
    route: "POST /annotation-queues/:queue/runs/delete",
    permission: "write",
    input: z.object({
      queue: id,
      delete_all: z.boolean().default(false),
      run_ids: ids.nullish(),
      exclude_run_ids: ids.nullish(),
    }),
    async handler(context, input) {
      const queue = await getQueue(context, input.queue);
      const [named, spared] = [new Set(input.run_ids), new Set(input.exclude_run_ids)];
      const items = await itemsIn(context, queue).select(["id", "runId"]).execute();
      const doomed = items
        .filter(({ id, runId }) => input.delete_all || named.has(id) || named.has(runId))
        .filter(({ id, runId }) => !spared.has(id) && !spared.has(runId))
        .map(({ id }) => id);
      return { removed: await removeFromQueue(context, queue.id, doomed) };
    },
  }),
  endpoint({
    route: "POST /annotation-queues/:queue/export",
    permission: "read",
    input: z.object({ queue: id, start_time: wireTime.nullish(), end_time: wireTime.nullish() }),
    async handler(context, input) {
      const queue = await getQueue(context, input.queue);
      const reviews = await itemsIn(context, queue, "complete")
        .innerJoin("reviews", "reviews.itemId", "reviewItems.id")
        .selectAll("reviews")
        .select(["runId", "otherRunId", "completedAt"])
        .where("submittedAt", "is not", null)
        .where("completedAt", ">=", input.start_time ?? 0)
        .where("completedAt", "<", input.end_time ?? Number.MAX_SAFE_INTEGER)
        .orderBy("itemId")
        .orderBy("submittedAt")
        .execute();
      const rubric = rubricOf(queue);
      return Array.from(groupBy(reviews, ({ itemId }) => itemId).values(), (own) => {
        const { itemId, runId, otherRunId, completedAt } = own[0] as (typeof own)[number];
        return {
          id: itemId,
          run_id: runId,
          other_run_id: otherRunId,
          last_reviewed_time: formatTime(completedAt),
          keys: rubric.map(({ key }) => toWireKey(key, own)),
          notes: own.flatMap(({ note }) => note ?? []),
        };
      });
    },
  }),
];
