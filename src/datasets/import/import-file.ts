import { once } from "node:events";
import { setImmediate as yieldTurn } from "node:timers/promises";
import { deserialize } from "node:v8";
import { Worker } from "node:worker_threads";
import type { Scope } from "../../access/context.ts";
import { builtFile } from "../../lib/built-file.ts";
import { RequestError } from "../../lib/errors.ts";
import { type JsonObject, parseJson } from "../../lib/json.ts";
import { contractOf } from "../contract.ts";
import { type Destination, openDestination } from "../destination.ts";
import { examplesById } from "../read-examples.ts";
import type { Dataset } from "../tables.ts";
import type { ExampleChange } from "../write-examples.ts";
import type { ImportPreview, PackedExample, Readings, Task } from "./readings.ts";

export type { ImportPreview };

export interface Imported {
  id: string;
  name: string;
  examples: number;
  notes: string[];
}

/** A smaller file is read sooner than a thread starts. */
const threadBytes = 64 * 1024;

async function readAs<Wanted extends keyof Readings>(
  task: Task & { wanted: Wanted },
): Promise<Readings[Wanted]> {
  if (task.bytes.length < threadBytes) {
    // Loaded on first use, which spares every start.
    const { read } = await import("./readings.ts");
    return (await read(task)) as Readings[Wanted];
  }
  const thread = new Worker(builtFile("import-thread.js"), { workerData: task });
  const [{ reading, refusal }] = await once(thread, "message");
  if (refusal) throw new RequestError(refusal[0], refusal[1]);
  return reading;
}

export const previewFile = (bytes: Buffer, options: Task["options"]): Promise<ImportPreview> =>
  readAs({ wanted: "preview", bytes, options });

/** All or nothing: a refused file leaves no example and no dataset behind. */
export async function importFile(
  scope: Scope,
  bytes: Buffer,
  options: Task["options"],
  destination: Destination,
): Promise<Imported> {
  const { parts, settings, notes } = await readAs({ wanted: "examples", bytes, options });
  const { dataset, add } = await openDestination(scope, destination, settings);
  const check = await contractOf(dataset);
  const examples: ExampleChange[] = [];
  for (let part = parts.shift(); part; part = parts.shift()) {
    const some = (deserialize(part) as PackedExample[]).map(({ place, metadata, ...example }) => {
      check({ id: `in ${place}`, inputs: example.inputs ?? "{}", outputs: example.outputs ?? null });
      return {
        ...example,
        metadata: metadata === undefined ? undefined : (parseJson(metadata) as JsonObject),
      };
    });
    examples.push(...(await withFreeIds(scope, dataset, some)));
    await yieldTurn();
  }
  await add(examples);
  return { id: dataset.id, name: dataset.name, examples: examples.length, notes };
}

/** An example keeps its id, unless another dataset here has it. */
async function withFreeIds(
  scope: Scope,
  dataset: Dataset,
  examples: ExampleChange[],
): Promise<ExampleChange[]> {
  const ids = examples.flatMap(({ id }) => id ?? []);
  const stored = await examplesById(scope.db.read, scope.workspace, ids);
  return examples.map((example) => {
    const owner = stored.get(example.id ?? "")?.dataset ?? dataset.serial;
    return owner === dataset.serial ? example : { ...example, id: undefined };
  });
}
