import { z } from "zod";
import type { Scope } from "../../../access/context.ts";
import { endpoint } from "../../../access/endpoint.ts";
import { invalid, notFound } from "../../../lib/errors.ts";
import { parseFilter } from "../../../lib/filter/parse.ts";
import { id, wireTime } from "../../../lib/schemas.ts";
import { findRuns, loadRuns } from "../../query/find.ts";
import { fromWireFilters, ids, projectSerials, wireFilters, wireRunType } from "../run-query.ts";
import { runPath } from "../run-shape.ts";
import { cursorPaging, periodOf, pick, searchWindow, selects } from "./conventions.ts";
import { toV2Runs } from "./run-shape.ts";

const query = searchWindow.extend({ ...wireFilters.shape, ...cursorPaging, selects });

const traceAggregates = ["total_tokens", "total_cost", "first_token_time"];

async function projectsToQuery(
  scope: Scope,
  projectIds: string[] | undefined,
  datasetId: string | null | undefined,
): Promise<number[]> {
  if (projectIds && !datasetId) return projectSerials(scope, projectIds);
  if (projectIds || !datasetId) throw invalid("Give either project_ids or reference_dataset_id");
  const experiments = await scope.db.read
    .selectFrom("projects")
    .select("serial")
    .where("datasetId", "=", datasetId)
    .where("workspace", "=", scope.workspace)
    .execute();
  return experiments.map(({ serial }) => serial);
}

export const v2RunEndpoints = [
  endpoint({
    route: "POST /v2/runs/query",
    permission: "read",
    input: query.extend({
      project_ids: ids,
      reference_dataset_id: id.nullish(),
      ids,
      reference_examples: ids,
      trace_id: id.nullish(),
      is_root: z.boolean().nullish(),
      has_error: z.boolean().nullish(),
      run_type: wireRunType.nullish(),
    }),
    async handler(context, input) {
      const selection = {
        projects: await projectsToQuery(context, input.project_ids, input.reference_dataset_id),
        ids: input.ids,
        exampleIds: input.reference_examples,
        traceIds: input.trace_id ? [input.trace_id] : undefined,
        isRoot: input.is_root ?? undefined,
        failed: input.has_error ?? undefined,
        runType: input.run_type ?? undefined,
        ...periodOf(input),
        ...fromWireFilters(input),
      };
      const { runs, nextCursor } = await findRuns(context.db.read, context.workspace, selection, {
        limit: input.page_size,
        cursor: input.cursor,
      });
      return { items: await toV2Runs(context, runs, input.selects), next_cursor: nextCursor };
    },
  }),

  endpoint({
    route: "GET /v2/runs/:id",
    permission: "read",
    input: z.object({ id, project_id: id, selects }),
    async handler(context, input) {
      const selection = { projects: await projectSerials(context, [input.project_id]), ids: [input.id] };
      const [run] = await toV2Runs(
        context,
        await loadRuns(context.db.read, context.workspace, selection),
        input.selects,
      );
      if (!run) throw notFound(`Run ${input.id}`);
      return run;
    },
  }),

  endpoint({
    route: "GET /v2/runs/:id/url",
    permission: "read",
    input: z.object({ id, project_id: id }),
    // The SDKs ask while the run may still be on its way, so it need not exist yet.
    async handler(context, input) {
      await projectSerials(context, [input.project_id]);
      return { url: context.origin + runPath(context, input.project_id, input.id) };
    },
  }),

  endpoint({
    route: "POST /v2/traces/query",
    permission: "read",
    input: query.extend({ project_id: id, trace_ids: ids }),
    async handler(context, input) {
      const selection = {
        projects: await projectSerials(context, [input.project_id]),
        traceIds: input.trace_ids,
        isRoot: true,
        ...periodOf(input),
        ...fromWireFilters(input),
      };
      const { runs, nextCursor } = await findRuns(context.db.read, context.workspace, selection, {
        limit: input.page_size,
        cursor: input.cursor,
      });
      const ofRoot = ["id", ...input.selects.filter((field) => !traceAggregates.includes(field))];
      const wantsAggregates = input.selects.some((field) => traceAggregates.includes(field));
      const items = (await toV2Runs(context, runs, input.selects)).map((root) => ({
        root_run: pick(root, ofRoot),
        trace_aggregates: wantsAggregates ? pick(root, traceAggregates) : undefined,
      }));
      return { items, next_cursor: nextCursor };
    },
  }),

  endpoint({
    route: "GET /v2/traces/:id/runs",
    permission: "read",
    input: z.object({
      id,
      project_id: id,
      selects,
      filter: z.string().optional(),
      min_start_time: wireTime.optional(),
      max_start_time: wireTime.optional(),
    }),
    async handler(context, input) {
      const runs = await loadRuns(context.db.read, context.workspace, {
        projects: await projectSerials(context, [input.project_id]),
        traceIds: [input.id],
        from: input.min_start_time,
        // Inclusive, on this route alone.
        to: input.max_start_time && input.max_start_time + 1,
        filter: parseFilter(input.filter),
      });
      return { items: await toV2Runs(context, runs, input.selects) };
    },
  }),
];
