import { afterAll, describe, expect, test } from "vitest";
import { expectFigures } from "../support/expect-figures.ts";
import { startFakeProvider } from "../support/fake-provider.ts";
import { hasReferenceData, readReference, readReferenceLines } from "../support/reference-data.ts";
import { useServer } from "../support/server.ts";
import { makeDataset, replay, responsesIn } from "./replay.ts";

const provider = await startFakeProvider();
afterAll(() => provider.close());

describe.runIf(hasReferenceData)("figures from real data", () => {
  const server = useServer({ env: { ...provider.env, PLUMBLINE_JUDGE_MODEL: "openai:gpt-4o-mini" } });
  const expectedFor = (name) => JSON.parse(readReference("data/expected.json"))[name];
  const json = async (...args) => JSON.parse((await server.cli([...args, "--json"])).stdout);

  test.each(["natural", "adversarial-gptinst"])(
    "LLMBar %s, with its recorded judges replayed",
    async (set) => {
      const rows = readReferenceLines(`data/llmbar/${set}.jsonl`);
      const dataset = await makeDataset(server, set, rows.length, (index) => ({
        inputs: { input: rows[index].input },
      }));
      for (const side of ["output_1", "output_2"])
        await replay(server, dataset, `${set} ${side}`, (index) => ({
          outputs: { output: rows[index][side] },
        }));

      const judges = Object.keys(rows[0].judges);
      expect(judges).toHaveLength(5);
      for (const judge of judges) {
        provider.reply = (request) => {
          const row = rows.find(({ input }) => request.text.includes(`<input>\n${input}\n</input>`));
          const { text } =
            row.judges[judge][responsesIn(request)[0] === row.output_1 ? "original" : "swapped"];
          const slot = [...text.matchAll(/Output \(([ab])\)/g)].at(-1)?.[1];
          return slot ? JSON.stringify({ reasoning: text, winner: slot.toUpperCase() }) : text;
        };
        const report = await json(
          "pairwise",
          `${set} output_2`,
          `${set} output_1`,
          "--criteria",
          "Follows the instruction",
        );
        const { output1AsA, lengthBias } = expectedFor("llmbar")[set][judge];
        const { consistency: consistencyInterval, p: positionP, ...slots } = report.position;
        expectFigures({ ...report, ...slots, interval: report, consistencyInterval, positionP }, output1AsA, [
          judge,
        ]);
        expectFigures(report.length, {
          n: lengthBias.decisive,
          longerRate: lengthBias.judgeChoseLonger / lengthBias.decisive,
        });
      }
    },
  );

  test("tool use: twenty questions", async () => {
    const [systems, ...rows] = readReference("data/tool-use/results.csv")
      .trim()
      .split(/\r?\n/)
      .map((line) => line.split(","));
    const dataset = await makeDataset(server, "tool use", rows.length);
    const { accuracy, paired } = expectedFor("toolUse");
    for (const [column, system] of systems.entries())
      await replay(server, dataset, system, (index) => ({ scores: { pass: Number(rows[index][column]) } }));
    for (const [experiment, { correct, n, interval }] of Object.entries(accuracy))
      expectFigures((await server.client.experiments.get({ experiment })).metrics[0], {
        n,
        mean: correct / n,
        interval,
      });
    for (const { baseline, candidate, n, difference, interval, p } of paired) {
      const [metric] = (await json("compare", baseline, candidate)).metrics;
      expectFigures({ ...metric, interval: metric }, { n, difference, interval, p });
    }
    expect((await json("compare", "gpt-4-1106-preview (functions)", "claude-2.1")).metrics).toMatchObject([
      { p: 0.5, verdict: "undecided" },
    ]);
  });
});
