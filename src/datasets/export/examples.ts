import type { Scope } from "../../access/context.ts";
import { type JsonObject, rawJson } from "../../lib/json.ts";
import { formatTime } from "../../lib/time.ts";
import { attachmentsOf } from "../attachments.ts";
import { toWireSettings } from "../langsmith/datasets.ts";
import { type ExampleSelection, scanExamples } from "../read-examples.ts";
import { decodeSplits } from "../splits.ts";
import type { Dataset, Example } from "../tables.ts";
import { csvHeader, csvLines, jsonLine } from "./download.ts";
import { Spread } from "./spread.ts";

/** Without loss. The first line also carries the dataset's settings, so that every line is an example. */
export async function* examplesAsJsonl(
  scope: Scope,
  selection: ExampleSelection,
  dataset: Dataset,
): AsyncGenerator<string> {
  let settings: JsonObject | undefined = toWireSettings(dataset);
  for await (const examples of scanExamples(scope.db.read, selection)) {
    for (const example of examples) {
      yield jsonLine({
        id: example.id,
        inputs: rawJson(example.inputs),
        outputs: rawJson(example.outputs),
        metadata: rawJson(example.metadata),
        splits: decodeSplits(example.splits),
        created_at: formatTime(example.createdAt),
        source_run_id: example.sourceRunId ?? undefined,
        attachments: example.attachments === null ? undefined : await readAttachments(scope, example),
        dataset: settings,
      });
      settings = undefined;
    }
  }
}

function readAttachments({ db, workspace }: Scope, example: Example): Promise<JsonObject[]> {
  return Promise.all(
    attachmentsOf(example).map(async ({ id, name, contentType }) => {
      const { content } = await db.read
        .selectFrom("attachments")
        .select("content")
        .where("id", "=", id)
        .where("workspace", "=", workspace)
        .executeTakeFirstOrThrow();
      return { name, content_type: contentType, content: Buffer.from(content).toString("base64") };
    }),
  );
}

export async function* examplesAsCsv({ db }: Scope, selection: ExampleSelection): AsyncGenerator<string> {
  const parts = [
    ["inputs", new Spread("input")],
    ["outputs", new Spread("output")],
    ["metadata", new Spread("metadata")],
  ] as const;
  for await (const examples of scanExamples(db.read, selection))
    for (const example of examples) for (const [field, spread] of parts) spread.note(example[field]);
  yield csvHeader([...parts.flatMap(([, spread]) => spread.names()), "splits", "id"]);
  for await (const examples of scanExamples(db.read, selection)) {
    yield csvLines(
      examples.map((example) => [
        ...parts.flatMap(([field, spread]) => spread.cells(example[field])),
        decodeSplits(example.splits).join(", "),
        example.id,
      ]),
    );
  }
}
