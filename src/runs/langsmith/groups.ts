import { endpoint } from "../../access/endpoint.ts";
import { toWireFeedbackStats } from "../../feedback/langsmith/shape.ts";
import type { JsonObject } from "../../lib/json.ts";
import { id, name, offsetPaging, wireTime } from "../../lib/schemas.ts";
import { formatTime, toSeconds } from "../../lib/time.ts";
import { findGroups, type Group } from "../groups/groups.ts";
import { findThreads, type Thread } from "../groups/threads.ts";
import { type Grouping, groupFilter } from "../query/grouping.ts";
import { fromWireFilters, projectSerials, wireFilters } from "./run-query.ts";
import { toWireTotals } from "./run-shape.ts";

function toWireGroup(group: Group): JsonObject {
  return {
    count: group.count,
    min_start_time: formatTime(group.firstStartTime),
    max_start_time: formatTime(group.lastStartTime),
    latency_p50: toSeconds(group.latency?.p50),
    latency_p99: toSeconds(group.latency?.p99),
    feedback_stats: toWireFeedbackStats(group.scores),
    ...toWireTotals(group),
  };
}

export function toWireThread(thread: Thread): JsonObject {
  const { key, first, last, errors } = thread;
  return {
    ...toWireGroup(thread),
    thread_id: key,
    first_inputs: first.inputPreview,
    last_outputs: last.outputPreview,
    last_error: last.error,
    first_trace_id: first.traceId,
    last_trace_id: last.traceId,
    num_errored_turns: errors,
  };
}

export const groupEndpoints = [
  endpoint({
    route: "POST /runs/group",
    permission: "read",
    input: wireFilters.extend({
      ...offsetPaging,
      session_id: id,
      group_by: name,
      start_time: wireTime.nullish(),
      end_time: wireTime.nullish(),
    }),
    /** `group_by` is "conversation", or else a metadata key. */
    async handler(context, input) {
      const period = { from: input.start_time ?? undefined, to: input.end_time ?? undefined };
      const selection = {
        projects: await projectSerials(context, [input.session_id]),
        isRoot: true,
        ...period,
        ...fromWireFilters(input),
      };
      const keyed = (grouping: Grouping, { key }: Group): JsonObject => ({
        group_key: key,
        filter: groupFilter(grouping, key),
      });
      if (["conversation", "thread_id"].includes(input.group_by)) {
        const { threads, total } = await findThreads(context, selection, input, period);
        return {
          groups: threads.map((thread) => ({ ...keyed({ by: "thread" }, thread), ...toWireThread(thread) })),
          total,
        };
      }
      const grouping = { by: "metadata", key: input.group_by } as const;
      const { groups, total } = await findGroups(context, selection, grouping, input);
      return { groups: groups.map((group) => ({ ...keyed(grouping, group), ...toWireGroup(group) })), total };
    },
  }),
];
