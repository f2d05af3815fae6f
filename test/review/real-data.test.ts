import { describe, expect, test } from "vitest";
import { chunksOf } from "../../src/lib/collections.ts";
import { expectFigures } from "../support/expect-figures.ts";
import { expectedFor, hasReferenceData, readReferenceLines, readRows } from "../support/reference-data.ts";
import { useServer } from "../support/server.ts";
import { label, sendRuns } from "./people.ts";

describe.runIf(hasReferenceData)("published agreement, through the public API", () => {
  const server = useServer();

  async function load(runs, key, fieldsOf, type) {
    for (const some of chunksOf([...runs.entries()], 50))
      await Promise.all(some.map(([index, run]) => label(server, run, key, fieldsOf(index), type)));
  }

  test.each(["natural", "adversarial-gptinst"])("LLMBar %s", async (project) => {
    const rows = readReferenceLines(`data/llmbar/${project}.jsonl`);
    const runs = await sendRuns(server, project, rows.length);
    const choiceOf = (winner) => ({ value: winner && `output ${winner}` });
    await load(runs, "gold", (index) => choiceOf(rows[index].label));
    for (const [key, expected] of Object.entries(expectedFor("llmbar")[project])) {
      await load(runs, key, (index) => choiceOf(rows[index].judges[key].original.winner), "model");
      const { figures, unscored } = await server.client.judges.report({
        key,
        humanKey: "gold",
        project,
        half: "all",
      });
      expectFigures(figures.kappa.value, expected.kappaOriginalOrder, [key]);
      expect(unscored).toBe(rows.filter(({ judges }) => !judges[key].original.winner).length);
    }
  });

  test("HANNA: agreement and corrected means on three criteria", async () => {
    const [project, keys] = ["hanna", ["relevance", "coherence", "complexity"]];
    const sent = await sendRuns(server, project, 1056);
    await server.client.queues.create({ name: "stories" });
    const { runIds } = await server.client.queues.sample({ queue: "stories", project, size: 100 });
    // The data has a random order of its own, so its first 100 stories go to the runs that were drawn.
    const rows = readRows("hanna/scores.csv").sort((a, b) => a.label_order - b.label_order);
    const runs = sent.toSorted((a, b) => runIds.includes(b.id) - runIds.includes(a.id));
    const scoreOf = (who, key) => (place) => ({ score: Number(rows[place][`${who}_${key}`]) });

    for (const key of keys) {
      await server.sdk.createFeedbackConfig({
        feedbackKey: key,
        feedbackConfig: { type: "continuous", min: 1, max: 5 },
      });
      await load(runs, key, scoreOf("chatgpt", key), "model");
      await load(runs, key, scoreOf("human", key));
      const { figures } = await server.client.judges.report({ key, half: "all" });
      const { raw, corrected } = (await server.client.judges.correctedRates({ project })).rates.find(
        (rate) => rate.key === key,
      );
      const { humanMean, humanOnly100, ...expected } = expectedFor("hanna")[key];
      const found = {
        judge: raw,
        spearman: figures.spearman,
        roundedKappa: figures.kappa.value,
        roundedQuadraticKappa: figures.quadraticKappa.value,
        corrected100: { ...corrected, estimate: corrected.mean },
      };
      expectFigures(found, expected, [key]);
    }
  });
});
