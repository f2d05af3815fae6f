import { describe, expect, test } from "vitest";
import { readTools } from "../../src/lib/messages/read-messages.ts";
import { readProject, transcript } from "../support/otlp.ts";
import { hasReferenceData, readReference, readReferenceLines } from "../support/reference-data.ts";
import { databases, useServer } from "../support/server.ts";

const ofType = (runs, type) => runs.filter(({ runType }) => runType === type);
const tokensOf = (runs) =>
  ["inputTokens", "outputTokens"].map((name) => runs.reduce((sum, { usage }) => sum + usage[name], 0));
const tops = (runs) => runs.filter(({ depth }) => depth === 0);

function expectChat(calls) {
  for (const { inputs, outputs } of calls) {
    expect(transcript(inputs)).toContainEqual(expect.stringMatching(/^user: \s*\S/));
    expect(transcript(outputs)).toEqual([expect.stringMatching(/^assistant: \S/)]);
  }
}

describe.runIf(hasReferenceData).each(databases)("captures of real instrumentation on %s", (database) => {
  const server = useServer({ database });
  const load = async (file) => {
    const headers = { "content-type": "application/json", "langsmith-project": file };
    expect(await server.call("POST", "/v1/traces", readReference(`data/traces/${file}`), headers)).toEqual(
      {},
    );
    return readProject(server, file);
  };

  test.each([
    ["langsmith-genres-revenue.jsonl", [3327, 302]],
    ["langsmith-albums-tracks.jsonl", [6907, 406]],
  ])("%s is a tree of 15 runs", async (file, tokens) => {
    for (const { operation, ...run } of readReferenceLines(`data/traces/${file}`)) {
      await server.call("POST", "/runs/batch", {
        [operation]: [{ ...run, session_id: null, session_name: file }],
      });
    }
    const runs = await readProject(server, file);
    expect(["chain", "llm", "tool"].map((type) => ofType(runs, type).length)).toEqual([8, 4, 3]);
    expect(tops(runs)).toMatchObject([{ isRoot: true, status: "success" }]);
    expect(tokensOf(tops(runs))).toEqual(tokens);
    expectChat(ofType(runs, "llm"));
    const tree = await server.sdk.readRun(runs[0].id, { loadChildRuns: true });
    const size = ({ child_runs }) => (child_runs ?? []).reduce((count, child) => count + size(child), 1);
    expect([size(tree), tree.prompt_tokens, tree.completion_tokens]).toEqual([15, ...tokens]);
  });

  test("OpenInference", async () => {
    const runs = await load("openinference-langchain-rag.json");
    expect([runs.length, new Set(runs.map(({ traceId }) => traceId)).size]).toEqual([18, 1]);
    expect(tops(runs)).toMatchObject([
      { name: "main", usage: { inputTokens: 629, outputTokens: 19, unpricedCalls: 0 } },
    ]);
    expectChat(ofType(runs, "llm"));
    expect(ofType(runs, "llm")).toMatchObject([
      {
        model: "gpt-3.5-turbo",
        extra: { metadata: { "app.environment": "development" }, invocation_params: { temperature: 0.1 } },
      },
    ]);
    const { documents } = ofType(runs, "retriever")[0].outputs;
    expect(documents.map(({ metadata }) => metadata.source)).toEqual(Array(3).fill("data/meta_q4_2023.txt"));
  });

  test("OpenLLMetry", async () => {
    const runs = await load("openllmetry-openai-agents.otlp.json");
    expect(["chain", "llm", "tool"].map((type) => ofType(runs, type).length)).toEqual([4, 8, 5]);
    expect(tops(runs)).toMatchObject([
      { name: "Agent Workflow", usage: { inputTokens: 1870, outputTokens: 253, unpricedCalls: 0 } },
    ]);
    expectChat(ofType(runs, "llm"));
    expect(readTools(ofType(runs, "llm")[0].inputs).map(({ name }) => name)).toContain("ask_math_specialist");
    expect(runs.find(({ name }) => name === "lookup_stock_price.tool")).toMatchObject({
      inputs: { ticker: "AMZN" },
      outputs: { output: "AMZN: $240.98" },
    });
  });

  test("the Vercel AI SDK, whose outer spans are not counted again even without links", async () => {
    const runs = await load("vercel-ai-sdk.otlp.json");
    expect(runs).toHaveLength(10);
    expect(tokensOf(ofType(runs, "llm"))).toEqual([142, 297]);
    expect(tokensOf(runs)).toEqual([152, 297]);
    expectChat(ofType(runs, "llm"));
    expect(ofType(runs, "embedding")[0].inputs).toEqual({
      input: ["The quick brown fox jumps over the lazy dog."],
    });
    const streamed = runs.find(({ name }) => name === "ai.streamText.doStream");
    expect(streamed.firstTokenTime).toBe(1770132001025056);
  });
});
