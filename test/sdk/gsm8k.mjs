// Replays GSM8K's recorded solutions as experiments, through the JS SDK.
import { readFileSync } from "node:fs";
import { Client } from "langsmith";
import { evaluate } from "langsmith/evaluation";

const [path, code, ...systems] = process.argv.slice(2);
const rows = readFileSync(path, "utf8").trim().split("\n").map(JSON.parse);
const client = new Client();

const dataset = await client.createDataset("js gsm8k");
await client.createExamples(
  rows.map((row) => ({
    dataset_id: dataset.id,
    inputs: { question: row.question },
    outputs: { solution: row.ground_truth },
  })),
);
const { evaluator } = await client.evaluators.create({
  name: "js answer",
  type: "code",
  code_evaluator: { code },
});
const rule = await fetch(`${process.env.LANGSMITH_ENDPOINT}/api/v1/runs/rules`, {
  method: "POST",
  headers: { "x-api-key": process.env.LANGSMITH_API_KEY },
  body: JSON.stringify({
    display_name: "js",
    dataset_id: dataset.id,
    evaluator_id: evaluator.id,
    sampling_rate: 1,
  }),
});
if (!rule.ok) throw new Error(await rule.text());

const byQuestion = new Map(rows.map((row) => [row.question, row]));
async function replay(system, data) {
  const target = ({ question }) => ({ solution: byQuestion.get(question)[system].solution });
  return (await evaluate(target, { data, client, experimentPrefix: `js ${system}`, maxConcurrency: 50 }))
    .experimentName;
}

const first = [];
for await (const example of client.listExamples({ datasetId: dataset.id, limit: 50 })) first.push(example);
const names = {
  whole: {},
  first: [await replay("175b_finetuning", first), await replay("6b_verification", first)],
};
for (const system of systems) names.whole[system] = await replay(system, dataset.name);
await client.awaitPendingTraceBatches();
console.log(JSON.stringify(names));
