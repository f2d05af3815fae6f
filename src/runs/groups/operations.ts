import { z } from "zod";
import { operation } from "../../access/operation.ts";
import { readScoreKeys, type ScoreKeys } from "../../feedback/keys.ts";
import { scoreSummary, summarizeScores } from "../../feedback/score-summary.ts";
import { notFound } from "../../lib/errors.ts";
import { micros, reference } from "../../lib/schemas.ts";
import { getProject } from "../projects/projects.ts";
import { findRuns } from "../query/find.ts";
import { narrowToGroup } from "../query/grouping.ts";
import { oldestFirst } from "../query/order.ts";
import { selectionInput, toSelection } from "../selection-input.ts";
import { labelText } from "../storage/labels.ts";
import { describeRuns, runDetail, toUsageView, usageView } from "../views.ts";
import { findGroups, type Group, groupOrder } from "./groups.ts";
import { findThreads } from "./threads.ts";

const listing = selectionInput.omit({ rootsOnly: true }).extend({
  offset: z.int().min(0).default(0),
  limit: z.int().min(1).max(1000).default(50),
});

const groupView = z.object({
  id: z.string(),
  traceCount: z.number(),
  errors: z.number(),
  firstStartTime: micros,
  lastStartTime: micros,
  usage: usageView,
  scores: z.array(scoreSummary),
});

function toGroupView(group: Group, keys: ScoreKeys): z.output<typeof groupView> {
  const { key: id, count: traceCount, errors, firstStartTime, lastStartTime } = group;
  return {
    id,
    traceCount,
    errors,
    firstStartTime,
    lastStartTime,
    usage: toUsageView(group),
    scores: summarizeScores(group.scores, keys),
  };
}

export const threadOperations = {
  list: operation({
    summary:
      "List the threads that have a selected trace, latest first, with totals over all of their traces",
    permission: "read",
    input: listing,
    output: z.object({
      threads: z.array(
        groupView.extend({
          userId: z.string().nullable(),
          firstInput: z.string().nullable(),
          lastOutput: z.string().nullable(),
        }),
      ),
      total: z.number(),
    }),
    async handler(context, input) {
      const { threads, total } = await findThreads(
        context,
        await toSelection(context, { ...input, rootsOnly: true }),
        input,
      );
      const keys = await readScoreKeys(context.db.read, context.workspace);
      return {
        threads: threads.map((thread) => ({
          ...toGroupView(thread, keys),
          userId: thread.last.userId ?? thread.first.userId,
          firstInput: thread.first.inputPreview,
          lastOutput: thread.last.outputPreview,
        })),
        total,
      };
    },
  }),

  get: operation({
    summary: "A thread's traces, oldest first, as their root runs with inputs and outputs",
    permission: "read",
    input: z.object({
      project: reference,
      id: z.string(),
      limit: z.int().min(1).max(200).default(50),
      cursor: z.string().nullish(),
    }),
    output: z.object({ traces: z.array(runDetail), nextCursor: z.string().nullable() }),
    async handler(context, { project, id, limit, cursor }) {
      const { serial } = await getProject(context, project);
      const { runs, nextCursor } = await findRuns(
        context.db.read,
        context.workspace,
        { projects: [serial], threadIds: [labelText(id)], isRoot: true },
        { limit, cursor, order: oldestFirst },
      );
      if (runs.length === 0 && !cursor) throw notFound(`Thread "${id}"`);
      return { traces: await describeRuns(context, runs), nextCursor };
    },
  }),
};

export const userOperations = {
  list: operation({
    summary: "List the app's users, from its traces' metadata, with totals over their selected traces",
    permission: "read",
    input: listing.extend({ order: groupOrder.optional().describe("Highest first") }),
    output: z.object({
      users: z.array(groupView.extend({ selection: selectionInput.describe("Lists this user's traces") })),
      total: z.number(),
    }),
    async handler(context, { offset, limit, order, ...input }) {
      const selection = { ...input, rootsOnly: true };
      const { groups, total } = await findGroups(
        context,
        await toSelection(context, selection),
        { by: "user" },
        { offset, limit, order },
      );
      const keys = await readScoreKeys(context.db.read, context.workspace);
      const users = groups.map((group) => ({
        ...toGroupView(group, keys),
        selection: narrowToGroup(selection, { by: "user" }, group.key),
      }));
      return { users, total };
    },
  }),
};
