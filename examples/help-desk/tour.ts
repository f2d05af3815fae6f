/** The whole loop on the help desk: trace it, score it live, and run two experiments. */
import { Client as LangSmith } from "langsmith";
import { evaluate } from "langsmith/evaluation";
import type { Client, Connection } from "../../src/client/client.ts";
import { createHelpDesk, type Search } from "./app.ts";
import { articles } from "./articles.ts";
import { questions } from "./questions.ts";

const dataset = "help-desk-questions";

const foundAnArticle = `function performEval(run) {
  return { answered: Boolean(run.outputs?.article) };
}
`;

const foundTheRightArticle = `def perform_eval(run, example):
    found, wanted = run["outputs"]["article"], example["outputs"]["article"]
    return {"key": "correct", "score": found == wanted, "comment": f"Found {found or 'nothing'}, wanted {wanted}."}
`;

async function setUp(sdk: LangSmith, plumbline: Client): Promise<void> {
  const { id } = await sdk.createDataset(dataset, {
    description: "Questions for the help desk, written and labelled by a model",
  });
  await sdk.createExamples(
    articles.flatMap(({ id: article, topic }) =>
      (questions[article] ?? []).map((question) => ({
        dataset_id: id,
        inputs: { question },
        outputs: { article },
        metadata: { topic },
      })),
    ),
  );
  await sdk.createProject({ projectName: "help-desk", upsert: true });
  const evaluators = [
    { name: "answered", language: "javascript", code: foundAnArticle, source: { project: "help-desk" } },
    { name: "correct", language: "python", code: foundTheRightArticle, source: { dataset } },
  ] as const;
  for (const { name, language, code, source } of evaluators) {
    const keys = [{ key: name, type: "boolean", direction: "higher" } as const];
    const evaluator = await plumbline.evaluators.create({
      name,
      definition: { kind: "code", language, code, keys },
    });
    await plumbline.rules.create({ name, evaluator: evaluator.id, samplingRate: 1, ...source });
  }
}

async function sendTraffic(sdk: LangSmith): Promise<void> {
  const visit = Date.now().toString(36);
  for (const [index, question] of [...Object.values(questions).flat(), "Bonjour", ""].entries()) {
    const conversation = Math.floor(index / 3);
    const search = conversation % 2 === 0 ? "shared-words" : "weighted-stems";
    const helpDesk = createHelpDesk(sdk, search, {
      user_id: `rider-${conversation % 7}`,
      thread_id: `chat-${visit}-${conversation}`,
    });
    // The empty question fails, and its trace shows where.
    await helpDesk({ question }).catch(() => {});
  }
}

async function runExperiment(sdk: LangSmith, search: Search): Promise<string> {
  const options = {
    client: sdk,
    data: dataset,
    experimentPrefix: search,
    metadata: { search },
    maxConcurrency: 8,
  };
  return (await evaluate(createHelpDesk(sdk, search), options)).experimentName;
}

/** Returns the names of the baseline and the candidate. */
export async function tour({ url, apiKey }: Connection, plumbline: Client): Promise<[string, string]> {
  const sdk = new LangSmith({ apiUrl: url, webUrl: url, apiKey });
  if (!(await sdk.hasDataset({ datasetName: dataset }))) await setUp(sdk, plumbline);
  await sendTraffic(sdk);
  const experiments: [string, string] = [
    await runExperiment(sdk, "shared-words"),
    await runExperiment(sdk, "weighted-stems"),
  ];
  await sdk.awaitPendingTraceBatches();
  return experiments;
}
