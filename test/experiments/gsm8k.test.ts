import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { runPython } from "../support/python.ts";
import { hasReferenceData, referencePath } from "../support/reference-data.ts";
import { useServer } from "../support/server.ts";

const finalAnswer = `
def answer(text):
    return text.split("A:")[-1].strip().replace(",", "")

def perform_eval(run, example):
    return {"correct": answer(run["outputs"]["solution"]) == answer(example["outputs"]["solution"])}
`;

const correct = {
  "6b_finetuning": 286,
  "6b_verification": 515,
  "175b_finetuning": 458,
  "175b_verification": 742,
};
const args = [
  referencePath("data/gsm8k/example_model_solutions.jsonl"),
  finalAnswer,
  ...Object.keys(correct),
];

const replays = {
  async JS(server) {
    const options = { env: server.sdkEnvironment };
    const { stdout } = await promisify(execFile)(process.execPath, ["test/sdk/gsm8k.mjs", ...args], options);
    return JSON.parse(stdout.trim().split("\n").at(-1));
  },
  Python: (server) => runPython(server, "gsm8k.py", { args }),
};

describe.runIf(hasReferenceData).each([
  ["JS", "postgres"],
  ["Python", "sqlite"],
])("GSM8K through the %s SDK on %s", (language, database) => {
  const server = useServer({ database });
  const compare = async (baseline, candidate, ...flags) => {
    const { stdout, stderr, code } = await server.cli([
      "compare",
      baseline,
      candidate,
      "--wait",
      "60",
      ...flags,
    ]);
    expect(code, stderr).toBe(0);
    return stdout;
  };

  test("the server scores four experiments, and compare finds the difference only with enough rows", async () => {
    const { whole, first } = await replays[language](server);
    for (const [system, count] of Object.entries(correct)) {
      const { candidate } = JSON.parse(await compare(whole["6b_finetuning"], whole[system], "--json"));
      expect(candidate.progress).toMatchObject({ finishedRuns: 1319, isComplete: true });
      expect(candidate.metrics).toMatchObject([
        { key: "correct", n: 1319, missing: 0, mean: expect.closeTo(count / 1319, 10) },
      ]);
    }

    const pair = [whole["175b_finetuning"], whole["6b_verification"]];
    const near = (value) => expect.closeTo(value, 4);
    expect(JSON.parse(await compare(...pair, "--json"))).toMatchObject({
      metrics: [
        {
          key: "correct",
          slice: null,
          n: 1319,
          difference: near(0.0432),
          low: near(0.015),
          high: near(0.0713),
          p: near(0.00315),
          verdict: "higher",
        },
      ],
      warnings: [],
    });
    expect(await compare(...pair)).toMatch(
      /correct +1319 +0\.3472 +0\.3904 +\+0\.0432 +0\.0150 to 0\.0713 +0\.00315 +higher\n/,
    );
    expect(JSON.parse(await compare(...first, "--json")).metrics).toMatchObject([
      { n: 50, difference: near(-0.04), low: near(-0.1791), high: near(0.1022), verdict: "undecided" },
    ]);
  }, 300_000);
});
