import type { Scope } from "../access/context.ts";
import { conflict } from "../lib/errors.ts";
import { draftDataset, findDatasets, getDataset, insertDataset, type NewDataset } from "./datasets.ts";
import type { Dataset } from "./tables.ts";
import { createExamples, type ExampleChange, type Written } from "./write-examples.ts";

/** Where many examples go: a new dataset, or with `append`, one that exists. */
export interface Destination extends Pick<NewDataset, "name" | "description" | "dataType"> {
  append?: boolean;
}

/** A new dataset is stored only by `add`, in one transaction with its examples. */
export async function openDestination(
  scope: Scope,
  { append, name, description, dataType }: Destination,
  defaults: Omit<NewDataset, "name"> = {},
): Promise<{ dataset: Dataset; add(examples: ExampleChange[]): Promise<Written> }> {
  if (append) {
    const dataset = await getDataset(scope, name);
    return { dataset, add: (examples) => createExamples(scope, dataset, examples) };
  }
  if ((await findDatasets(scope, "name", [name])).length > 0)
    throw conflict(`A dataset named "${name}" already exists. Choose another name, or append to it.`);
  const dataset = await draftDataset(scope, {
    ...defaults,
    name,
    description: description ?? defaults.description,
    dataType: dataType ?? defaults.dataType,
  });
  return {
    dataset,
    add: (examples) => createExamples(scope, dataset, examples, (tx) => insertDataset(tx, dataset)),
  };
}
