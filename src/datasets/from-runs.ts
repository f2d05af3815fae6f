import type { Scope } from "../access/context.ts";
import { distinct } from "../lib/collections.ts";
import { notFound } from "../lib/errors.ts";
import { loadRuns } from "../runs/query/find.ts";
import { readPayloads } from "../runs/storage/payloads.ts";
import type { ExampleChange } from "./write-examples.ts";

export interface RunCopy extends ExampleChange {
  /** What to take from the source run, where the change does not give it. */
  copy?: { inputs?: boolean; outputs?: boolean; attachments?: string[] | true };
}

/** Fills examples from their source runs. The text is copied as it is, so no number loses a digit. */
export async function copyFromRuns({ db, workspace }: Scope, changes: RunCopy[]): Promise<ExampleChange[]> {
  const ids = distinct(changes.map(({ copy, sourceRunId }) => copy && sourceRunId));
  if (ids.length === 0) return changes;
  const runs = await loadRuns(db.read, workspace, { ids });
  const payloads = await readPayloads(db.read, runs, ["inputs", "outputs"]);
  const payloadsOf = new Map(runs.map(({ id }, index) => [id, payloads[index]]));
  const attachments = await db.read
    .selectFrom("attachments")
    .select(["runId", "name", "contentType", "content"])
    .where("runId", "in", distinct(changes.map(({ copy, sourceRunId }) => copy?.attachments && sourceRunId)))
    .where("workspace", "=", workspace)
    .execute();

  return changes.map(({ copy, ...change }) => {
    if (!copy || !change.sourceRunId) return change;
    const source = payloadsOf.get(change.sourceRunId);
    if (!source) throw notFound(`Source run ${change.sourceRunId}`);
    const copied = attachments.filter(
      ({ runId, name }) =>
        runId === change.sourceRunId && (copy.attachments === true || copy.attachments?.includes(name)),
    );
    return {
      ...change,
      inputs: change.inputs ?? (copy.inputs ? source.inputs : undefined),
      outputs: change.outputs ?? (copy.outputs ? source.outputs : undefined),
      attachments: [...(change.attachments ?? []), ...copied],
    };
  });
}
