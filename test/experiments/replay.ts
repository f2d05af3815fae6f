import { v7 } from "uuid";
import { makeRun, multipart } from "../support/runs.ts";

/** A dataset of `count` sums. `fields(index)` adds to an example. */
export async function makeDataset(server, name, count, fields = (_index) => ({})) {
  const { id } = await server.sdk.createDataset(name);
  const examples = Array.from({ length: count }, (_, index) => ({
    id: v7(),
    dataset_id: id,
    inputs: { question: `What is ${index} plus ${index}?` },
    outputs: { answer: `It is ${2 * index}` },
    ...fields(index),
  }));
  await server.call("POST", "/examples/bulk", examples);
  return { id, name, examples };
}

/**
 * Sends an experiment as the SDKs do. `row(index, repetition)` gives a run's fields with its `scores`, `seconds` and
 * `cost`, or null for a run that never happened.
 */
export async function replay(
  server,
  dataset,
  name,
  row,
  { repetitions = 1, metadata = {}, ...session } = {},
) {
  const { id } = await server.call("POST", "/sessions", {
    name,
    reference_dataset_id: dataset.id,
    num_repetitions: repetitions,
    extra: { metadata },
    ...session,
  });
  const [parts, runs, start] = [[], [], Date.now() - 60_000];
  for (let repetition = 0; repetition < repetitions; repetition++) {
    for (const [index, example] of dataset.examples.entries()) {
      const given = row(index, repetition);
      if (!given) continue;
      const { scores = {}, seconds = 0.5, cost, ...fields } = given;
      const usage = { input_tokens: 100, output_tokens: 10, total_cost: cost };
      const run = makeRun({
        session_id: id,
        reference_example_id: example.id,
        inputs: example.inputs,
        outputs: example.outputs,
        start_time: start + runs.length,
        end_time: start + runs.length + seconds * 1000,
        ...(cost && { run_type: "llm", extra: { metadata: { usage_metadata: usage } } }),
        ...fields,
      });
      runs.push(run);
      parts.push([`post.${run.id}`, run]);
      for (const [key, score] of Object.entries(scores)) {
        const feedback = {
          id: v7(),
          key,
          run_id: run.id,
          trace_id: run.id,
          feedback_source: { type: "model" },
        };
        parts.push([
          `feedback.${feedback.id}`,
          { ...feedback, ...(typeof score === "object" ? score : { score }) },
        ]);
      }
    }
  }
  for (let at = 0; at < parts.length; at += 5000)
    await server.call("POST", "/runs/multipart", ...multipart(parts.slice(at, at + 5000)));
  return { id, name, runs };
}

export const declarePassFail = (server, key) =>
  server.call("POST", "/feedback-configs", {
    feedback_key: key,
    feedback_config: { type: "continuous", min: 0, max: 1 },
    is_lower_score_better: false,
  });

/** The two outputs that a pairwise judge is shown, in their order. */
export const responsesIn = ({ text }) =>
  /<response_A>\n(.*)\n<\/response_A>\n\n<response_B>\n(.*)\n<\/response_B>/s.exec(text).slice(1);
