import assert from "node:assert/strict";
import { send } from "../../src/client/client.ts";
import { importDataset } from "../../src/client/dataset-files.ts";
import { chunksOf } from "../../src/lib/collections.ts";
import { newId } from "../../src/lib/ids.ts";
import { formatTime, nowMicros, second } from "../../src/lib/time.ts";
import { seededRandom } from "../../src/stats/random.ts";
import { apiKey, caughtUp, type Plumbline, withPlumbline } from "../frame/plumbline.ts";
import { timeCalls } from "../frame/processes.ts";
import { Figures, type Row } from "../frame/row.ts";
import { withStorage } from "../frame/storage.ts";
import { fileWriters, generateExamples } from "../workload/examples.ts";
import { multipartRequest, sendAll } from "../workload/requests.ts";

const keys = ["correct", "quality"] as const;
type Scores = Record<(typeof keys)[number], number>;

interface Example {
  id: string;
  inputs: object;
  outputs: object;
}

export const row: Row = {
  summary: "Compare two experiments on a pass-or-fail score and a numeric one, with statistics",
  size: { of: "rows in each", usual: 10_000 },
  run: (settings) =>
    withStorage(settings, (storage) =>
      withPlumbline(storage, async (server) => {
        const { size, seed, repeats } = settings;
        const examples = generateExamples(size, seed).map(({ question, answer, topic }) => ({
          id: newId(),
          inputs: { question },
          outputs: { answer },
          metadata: { topic },
        }));
        const { id } = await importDataset({ url: server.url, apiKey }, fileWriters.JSONL(examples), {
          name: "cases",
        });
        const random = seededRandom(seed);
        const scored = (rate: number): Scores[] =>
          examples.map(() => ({ correct: Number(random() < rate), quality: random() }));
        const [before, after] = [scored(0.7), scored(0.73)];
        await storeExperiment(server, "baseline", id, examples, before);
        await storeExperiment(server, "candidate", id, examples, after);
        await caughtUp(server);

        const mean = (scores: Scores[], key: keyof Scores): number =>
          scores.reduce((sum, one) => sum + one[key], 0) / size;
        const figures = new Figures();
        for (const by of [undefined, "topic"]) {
          const samples = await timeCalls(server.pids, 3 * repeats, async () => {
            const { metrics } = await server.client.experiments.compare({
              baseline: "baseline",
              candidate: "candidate",
              by,
            });
            for (const key of keys) {
              const overall = metrics.find((metric) => metric.key === key && metric.slice === null);
              assert.equal(overall?.n, size);
              assert.ok(Math.abs((overall.difference ?? 1) - (mean(after, key) - mean(before, key))) < 1e-9);
            }
          });
          for (const sample of samples) figures.add(by ? "compare, in 8 slices" : "compare", "ms", sample);
        }
        return figures.all;
      }),
    ),
};

async function storeExperiment(
  { url }: Plumbline,
  name: string,
  dataset: string,
  examples: Example[],
  scores: Scores[],
): Promise<void> {
  const body = JSON.stringify({ name, reference_dataset_id: dataset });
  await send({ url, apiKey }, "/sessions", { method: "POST", body });
  const start = nowMicros();
  const rows = examples.map(({ id: exampleId, inputs, outputs }, index): [string, unknown][] => {
    const id = newId();
    const times = { start_time: formatTime(start + index), end_time: formatTime(start + second + 2 * index) };
    const run = { name: "app", run_type: "chain", session_name: name, reference_example_id: exampleId };
    return [
      [`post.${id}`, { id, trace_id: id, ...run, ...times, inputs, outputs }],
      ...keys.map((key): [string, unknown] => [
        `feedback.${newId()}`,
        { run_id: id, trace_id: id, key, score: scores[index]?.[key] },
      ]),
    ];
  });
  await sendAll(
    url,
    chunksOf(rows, 200).map((some) => multipartRequest(some.flat())),
  );
}
