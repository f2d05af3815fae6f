import { load } from "@langchain/core/load";
import { StructuredPrompt } from "@langchain/core/prompts";
import { afterAll, describe, expect, test } from "vitest";
import { startFakeProvider } from "../support/fake-provider.ts";
import { runPython } from "../support/python.ts";
import { hasReferenceData, readReferenceLines } from "../support/reference-data.ts";
import { passes, passSchema, scoresByKey, scoresOf, watch } from "../support/rules.ts";
import { collect } from "../support/runs.ts";
import { databases, useServer } from "../support/server.ts";
import { until } from "../support/until.ts";

const provider = await startFakeProvider({ reply: () => passes });
afterAll(() => provider.close());

const structured = (text) =>
  StructuredPrompt.fromMessagesAndSchema([["human", text]], { title: "grade", ...passSchema });
const today = () => new Date().toISOString().slice(0, 10);

describe.each(databases)("evaluators and prompts on %s", (database) => {
  const server = useServer({
    database,
    env: { ...provider.env, PLUMBLINE_JUDGE_MODEL: "openai:gpt-4o-mini" },
  });
  const createJudge = async (name, commit_hash_or_tag, variable_mapping = { answer: "output.answer" }) =>
    (
      await server.sdk.evaluators.create({
        name,
        type: "llm",
        llm_evaluator: { prompt_repo_handle: name, commit_hash_or_tag, variable_mapping },
      })
    ).evaluator;

  test("the JS SDK pushes and pulls prompts", async () => {
    const { sdk } = server;
    await sdk.pushPrompt("greeter", {
      object: structured("One {answer}"),
      commitTags: ["prod"],
      description: "Says hello",
    });
    await expect(sdk.pushPrompt("greeter", { object: structured("One {answer}") })).rejects.toThrow(
      "Nothing to commit",
    );
    await sdk.pushPrompt("greeter", { object: structured("Two {answer}") });
    const [, first] = await collect(sdk.listCommits("greeter"));
    await expect(
      sdk.pushPrompt("greeter", {
        object: structured("Three {answer}"),
        parentCommitHash: first.commit_hash,
      }),
    ).rejects.toThrow("Parent commit validation failed");
    await expect(sdk.pushPrompt("greeter", { object: { no: "id" } })).rejects.toThrow(
      "Manifest must have an id field",
    );

    const pull = async (name) =>
      (await load(JSON.stringify((await sdk.pullPromptCommit(name)).manifest))).format({ answer: "A" });
    expect(
      await Promise.all(["greeter", "greeter:prod", `greeter:${first.commit_hash.slice(0, 8)}`].map(pull)),
    ).toEqual(["Human: Two A", "Human: One A", "Human: One A"]);
    await server.client.prompts.push({
      prompt: "from-page",
      template: { messages: [{ role: "user", text: "Here {{answer}}" }], schema: passSchema },
    });
    expect(await pull("from-page")).toBe("Human: Here A");
    expect(
      (await collect(sdk.listPrompts({ query: "hello" }))).map(({ repo_handle }) => repo_handle),
    ).toEqual(["greeter"]);
    await sdk.deletePrompt("greeter");
    expect(await sdk.getPrompt("greeter")).toBeNull();
  });

  test("an edit or a moved tag makes a version, and each score names its own", async () => {
    const { sdk, client } = server;
    await sdk.pushPrompt("moving", { object: structured("First {answer}"), commitTags: ["prod"] });
    const { id } = await createJudge("moving", "prod");
    const watched = await watch(server, null, { evaluator: id });
    const scoreOne = async (count) => {
      const [run] = await watched.send({});
      await watched.settled(count);
      const [{ evaluatorVersionId }] = await scoresOf(server, run);
      return [
        (await client.evaluators.version({ id: evaluatorVersionId })).number,
        provider.requests.at(-1).text,
      ];
    };
    expect(await scoreOne(1)).toEqual([1, "First It left today."]);
    await sdk.pushPrompt("moving", { object: structured("Second {answer}") });
    expect(await scoreOne(2)).toEqual([1, "First It left today."]);
    await client.prompts.tag({ prompt: "moving", version: "latest", tag: "prod" });
    expect(await scoreOne(3)).toEqual([2, "Second It left today."]);
    await sdk.evaluators.update(id, { llm_evaluator: { variable_mapping: { answer: "inputs.question" } } });
    expect(await scoreOne(4)).toEqual([3, "Second Where is my order?"]);
    await client.evaluators.restoreVersion({ evaluator: id, number: 1 });
    expect(await scoreOne(5)).toEqual([4, "First It left today."]);
    expect(await watched.status()).toMatchObject({ matched: 5 });
    await expect(sdk.deletePrompt("moving")).rejects.toThrow("is used by");

    const { groups } = await sdk.evaluators.spend({ period_start: today(), evaluator_id: id });
    expect(groups).toMatchObject([
      {
        run_rule_id: watched.rule.id,
        total_trace_count: 5,
        total_spend_usd: (await watched.status()).spendUsd,
      },
    ]);
    expect(groups[0].days.map(({ trace_count }) => trace_count)).toEqual([5, 0, 0, 0, 0, 0, 0]);
    await expect(
      sdk.evaluators.spend({ period_start: `${today()}T00:00:00Z`, group_by: "evaluator" }),
    ).rejects.toMatchObject({ status: 400 });
    await expect(sdk.evaluators.spend({ period_start: today() })).rejects.toMatchObject({ status: 400 });
  });

  test("delete is refused while attached, keeps scores, and can be undone without a backfill", async () => {
    const { sdk, client } = server;
    const code_evaluator = { language: "javascript", code: "function performEval() { return { seen: 1 }; }" };
    const { id } = (await sdk.evaluators.create({ name: "doomed", type: "code", code_evaluator })).evaluator;
    const watched = await watch(server, null, { evaluator: id, weeklyCapUsd: 3 });
    const [before] = await watched.send({});
    await watched.settled(1);
    expect(await sdk.evaluators.retrieve(id)).toMatchObject({
      feedback_keys: ["seen"],
      run_rules: [{ id: watched.rule.id, spend_limit: { limit_usd: 3 } }],
    });
    expect(
      (await collect(sdk.evaluators.list({ feedback_key: "seen", limit: 1 }))).map(({ name }) => name),
    ).toEqual(["doomed"]);
    await expect(collect(sdk.evaluators.list({ limit: 101 }))).rejects.toMatchObject({ status: 422 });

    await expect(sdk.evaluators.delete(id)).rejects.toMatchObject({ status: 409 });
    await sdk.evaluators.delete(id, { delete_run_rules: true });
    await expect(sdk.evaluators.retrieve(id)).rejects.toMatchObject({ status: 404 });
    const [meanwhile] = await watched.send({});
    expect(await client.evaluators.restore({ evaluator: "doomed" })).toMatchObject({
      rules: [{ id: watched.rule.id, weeklyCapUsd: 3 }],
    });
    const [after] = await watched.send({});
    expect(await watched.settled(2)).toMatchObject({ matched: 2 });
    expect(await Promise.all([before, meanwhile, after].map((run) => scoresByKey(server, run)))).toEqual([
      { seen: 1 },
      {},
      { seen: 1 },
    ]);
  });

  test("the Python SDK does the same", async () => {
    await server.client.prompts.push({
      prompt: "made-here",
      template: { messages: [{ role: "user", text: "Here {{answer}}" }], schema: passSchema },
    });
    const { judgeId, ...seen } = await runPython(server, "evaluators.py");
    expect(seen).toEqual({
      url: expect.stringMatching(/\/prompts\/python-grader\/[0-9a-f]{8}/),
      prod: "System: Grade it.\nHuman: Python asks: A",
      latest: "Human: Changed: A",
      madeHere: "Human: Here A",
      commits: 2,
      found: ["python-chat"],
      read: ["python renamed", "def perform_eval(run): return 1"],
      listed: ["python renamed", "python judge"],
      groups: [],
      failed: 1,
    });
    const watched = await watch(server, null, { evaluator: judgeId });
    await watched.send({});
    expect(await watched.settled(1)).toMatchObject({ scored: 1 });
    expect(provider.requests.at(-1).text).toBe("Grade it.\n\nPython asks: It left today.");
  });

  test.runIf(hasReferenceData)(
    "one LangSmith rule scores each captured root once, by code and by a judge",
    async () => {
      await server.sdk.pushPrompt("captured", { object: structured("Is this answered? {answer}") });
      const project = await server.sdk.createProject({ projectName: "captures" });
      const sent = {
        display_name: "both",
        session_id: project.id,
        sampling_rate: 1,
        evaluators: [
          {
            structured: {
              hub_ref: "captured:latest",
              variable_mapping: { answer: "output.messages[-1].content" },
            },
          },
        ],
        code_evaluators: [
          { code: 'def perform_eval(run):\n    return {"turns": len(run["outputs"]["messages"])}' },
        ],
      };
      const rule = await server.call("POST", "/api/v1/runs/rules", sent);
      expect(await server.call("GET", `/runs/rules?session_id=${project.id}`)).toMatchObject([sent]);
      await server.call("PATCH", `/runs/rules/${rule.id}`, { ...rule, display_name: "both" });
      expect(
        (await server.client.evaluators.versions({ evaluator: rule.evaluator_id })).versions,
      ).toHaveLength(1);

      for (const file of ["genres-revenue", "albums-tracks", "genres-revenue"]) {
        for (const { operation, ...run } of readReferenceLines(`data/traces/langsmith-${file}.jsonl`)) {
          await server.call("POST", "/runs/batch", {
            [operation]: [{ ...run, session_id: project.id, session_name: null }],
          });
        }
      }
      const { rules } = await until(async () => {
        const listed = await server.client.rules.list({ project: project.id });
        return listed.rules.every(({ ledger }) => ledger.matched > 0 && ledger.waiting === 0) && listed;
      });
      expect(rules.map(({ ledger }) => [ledger.matched, ledger.scored])).toEqual([
        [2, 2],
        [2, 2],
      ]);
      const { runs } = await server.client.runs.list({ project: project.id, rootsOnly: false });
      expect(
        runs
          .filter(({ scores }) => scores.length > 0)
          .map(({ isRoot, scores }) => [isRoot, ...scores.map(({ key }) => key).sort()]),
      ).toEqual(Array(2).fill([true, "correct", "turns"]));
      expect(await server.call("GET", `/runs/rules/${rule.id}/logs`)).toMatchObject(
        Array(2).fill({ evaluators: { outcome: "success" } }),
      );
    },
  );
});
