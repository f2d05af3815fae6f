import { z } from "zod";
import type { Context, Scope } from "../access/context.ts";
import { parseJson, rawJson } from "../lib/json.ts";
import { micros } from "../lib/schemas.ts";
import { attachmentView } from "../runs/attachments.ts";
import { previewOf } from "../runs/preview.ts";
import { viewAttachments } from "./attachments.ts";
import { countExperiments } from "./datasets.ts";
import { decodeSplits } from "./splits.ts";
import type { Dataset, Example } from "./tables.ts";

export const datasetView = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string().nullable(),
  inputsSchema: z.unknown(),
  outputsSchema: z.unknown(),
  exampleCount: z.number(),
  experimentCount: z.number(),
  createdAt: micros,
  modifiedAt: micros.describe("Its latest version"),
});

export type DatasetView = z.output<typeof datasetView>;

export async function viewDatasets(scope: Scope, datasets: Dataset[]): Promise<DatasetView[]> {
  const experiments = await countExperiments(scope, datasets);
  return datasets.map(
    ({ id, name, description, inputsSchema, outputsSchema, exampleCount, createdAt, modifiedAt }) => ({
      id,
      name,
      description,
      inputsSchema: rawJson(inputsSchema),
      outputsSchema: rawJson(outputsSchema),
      exampleCount,
      experimentCount: experiments.get(id) ?? 0,
      createdAt,
      modifiedAt,
    }),
  );
}

export const exampleSummary = z.object({
  id: z.string(),
  inputPreview: z.string().nullable(),
  outputPreview: z.string().nullable(),
  metadata: z.unknown(),
  splits: z.array(z.string()),
  sourceRunId: z.string().nullable(),
  modifiedAt: micros,
});

export const exampleDetail = exampleSummary.extend({
  inputs: z.unknown(),
  outputs: z.unknown(),
  attachments: z.array(attachmentView),
});

export function summarizeExample(example: Example): z.output<typeof exampleSummary> {
  return {
    id: example.id,
    inputPreview: previewOf(parseJson(example.inputs)),
    outputPreview: example.outputs === null ? null : previewOf(parseJson(example.outputs)),
    metadata: rawJson(example.metadata),
    splits: decodeSplits(example.splits),
    sourceRunId: example.sourceRunId,
    modifiedAt: example.validFrom,
  };
}

export function describeExample(
  context: Pick<Context, "origin" | "signer">,
  example: Example,
): z.output<typeof exampleDetail> {
  const { inputs, outputs } = example;
  return {
    ...summarizeExample(example),
    inputs: rawJson(inputs),
    outputs: rawJson(outputs),
    attachments: viewAttachments(context, example),
  };
}
