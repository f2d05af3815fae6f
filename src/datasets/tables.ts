export const dataTypes = ["kv", "llm", "chat"] as const;

export interface Dataset {
  serial: number;
  workspace: number;
  id: string;
  name: string;
  description: string | null;
  dataType: (typeof dataTypes)[number];
  /** JSON, as are the schemas and the transformations. */
  metadata: string;
  inputsSchema: string | null;
  outputsSchema: string | null;
  transformations: string | null;
  /** Set while it has a public link. */
  shareToken: string | null;
  exampleCount: number;
  createdAt: number;
  /** The latest version. */
  modifiedAt: number;
}

/** One version of an example. It belongs to the dataset's versions from `validFrom` until before `validTo`. */
export interface Example {
  serial: number;
  workspace: number;
  dataset: number;
  id: string;
  /** The same in all versions, and gives the dataset its order. */
  position: number;
  validFrom: number;
  validTo: number;
  createdAt: number;
  sourceRunId: string | null;
  /** See `splits.ts`. */
  splits: string;
  /** JSON: `ExampleAttachment[]`. */
  attachments: string | null;
  /** JSON, as are the inputs and outputs. */
  metadata: string;
  outputs: string | null;
  inputs: string;
}

/** The `validTo` of an example that has not been changed or deleted. */
export const stillValid = Number.MAX_SAFE_INTEGER;
/** As a version: whatever is current. */
export const latestVersion = stillValid - 1;

declare module "../db/tables.ts" {
  interface Tables {
    datasets: Dataset;
    datasetVersions: { dataset: number; asOf: number; workspace: number };
    datasetTags: { dataset: number; tag: string; asOf: number; workspace: number };
    examples: Example;
  }
}
