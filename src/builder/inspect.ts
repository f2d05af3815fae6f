import { z } from "zod";
import type { Scope } from "../access/context.ts";
import { groupBy } from "../lib/collections.ts";
import { parseJson } from "../lib/json.ts";
import { getSource } from "../rules/source.ts";
import { newestMatches, type Reach, subjectsFor } from "../rules/trials/candidates.ts";
import { findRuns } from "../runs/query/find.ts";
import type { Run } from "../runs/tables.ts";
import { FieldCounter, fieldView, sampleOf } from "./fields.ts";

const nameCount = z.object({ name: z.string(), runType: z.string(), count: z.number() });

export const inspectionView = z.object({
  projectId: z.string(),
  traces: z.number().describe("How many recent finished traces were read"),
  errors: z.number().describe("How many of them failed"),
  roots: z.array(nameCount),
  steps: z.array(nameCount).describe("The runs below the roots"),
  inputs: z.array(fieldView),
  outputs: z.array(fieldView),
  samples: z
    .array(z.object({ runId: z.string(), inputs: z.string(), outputs: z.string() }))
    .describe("Truncated"),
});

export type Inspection = z.output<typeof inspectionView>;

const [mostNames, mostSteps, samples, sampleLength] = [20, 1000, 3, 800];

/** A project's root runs, as a rule with no filter takes them. */
export async function rootsOf(scope: Scope, project: string): Promise<Reach> {
  return {
    ...(await getSource(scope, { project })),
    kind: "run",
    filter: null,
    traceFilter: null,
    treeFilter: null,
  };
}

function countNames(runs: Run[]): z.output<typeof nameCount>[] {
  const groups = [...groupBy(runs, ({ name, runType }) => `${runType} ${name}`).values()].sort(
    (a, b) => b.length - a.length,
  );
  return groups
    .slice(0, mostNames)
    .map((own) => ({ name: (own[0] as Run).name, runType: (own[0] as Run).runType, count: own.length }));
}

export async function inspectProject(scope: Scope, project: string, limit: number): Promise<Inspection> {
  const reach = await rootsOf(scope, project);
  const roots = await newestMatches(scope, reach, limit);
  const [inputs, outputs] = [new FieldCounter(), new FieldCounter()];
  const shown: Inspection["samples"] = [];
  for await (const subjects of subjectsFor(scope, roots, "run", {})) {
    for (const { run, payloads } of subjects) {
      const [given, got] = [payloads.inputs, payloads.outputs].map((text) => parseJson(text ?? "null"));
      inputs.add(given);
      outputs.add(got);
      if (shown.length < samples)
        shown.push({
          runId: run.id,
          inputs: sampleOf(given, sampleLength),
          outputs: sampleOf(got, sampleLength),
        });
    }
  }
  const below = { traceIds: roots.map(({ traceId }) => traceId), isRoot: false };
  const { runs: steps } = await findRuns(scope.db.read, scope.workspace, below, { limit: mostSteps });
  return {
    projectId: reach.sourceId,
    traces: roots.length,
    errors: roots.filter(({ error }) => error !== null).length,
    roots: countNames(roots),
    steps: countNames(steps),
    inputs: inputs.fields(),
    outputs: outputs.fields(),
    samples: shown,
  };
}
