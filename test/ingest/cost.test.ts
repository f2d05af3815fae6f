import { beforeAll, describe, expect, test } from "vitest";
import { makeSpan, runIdOf, tracesAsJson } from "../support/otlp.ts";
import { makeRun } from "../support/runs.ts";
import { databases, useServer } from "../support/server.ts";

const model = "house-model";

describe.each(databases)("tokens and cost on %s", (database) => {
  const server = useServer({ database });
  beforeAll(() =>
    server.client.prices.set({
      modelPattern: model,
      inputUsdPerMillion: 2,
      cacheReadUsdPerMillion: 0.2,
      outputUsdPerMillion: 8,
    }),
  );
  const usageOf = async (id) => (await server.client.runs.get({ id })).usage;
  const send = (span) => server.call("POST", "/v1/traces", ...tracesAsJson([span]));
  const spanUsing = (input, output, fields, name = model) =>
    makeSpan({
      attributes: {
        "gen_ai.request.model": name,
        "gen_ai.usage.input_tokens": input,
        "gen_ai.usage.output_tokens": output,
      },
      ...fields,
    });

  /** A model call, given as a LangSmith run's outputs or as a span's attributes. */
  async function usageOfCall({ outputs, attributes }) {
    if (attributes) {
      const span = makeSpan({ attributes: { "gen_ai.request.model": model, ...attributes } });
      await send(span);
      return usageOf(runIdOf(span));
    }
    const run = makeRun({ run_type: "llm", outputs, extra: { metadata: { ls_model_name: model } } });
    await server.call("POST", "/runs", run);
    return usageOf(run.id);
  }

  test.each(["012", "021", "102", "120", "201", "210"])(
    "a parent that repeats its children's usage counts once, in order %s",
    async (order) => {
      // At its own model's price the parent would cost less, so the cost shows which runs were counted.
      const parent = spanUsing(200, 100, {}, "gpt-4o-mini");
      const spans = [parent, spanUsing(60, 40, { parent }), spanUsing(140, 60, { parent })];
      for (const index of order) await send(spans[index]);
      expect(await usageOf(runIdOf(parent))).toMatchObject({ totalTokens: 300, costUsd: 0.0012 });
    },
  );

  test("a parent alone keeps its own usage", async () => {
    const parent = spanUsing(200, 100);
    for (const span of [parent, makeSpan({ parent })]) await send(span);
    expect(await usageOf(runIdOf(parent))).toMatchObject({ totalTokens: 300, costUsd: 0.0012 });
  });

  test("a call whose input count is unreadable is unpriced, not cheap", async () => {
    const outputs = { usage_metadata: { input_tokens: -5, output_tokens: 500 } };
    expect(await usageOfCall({ outputs })).toMatchObject({ outputTokens: 500, costUsd: null });
  });

  const genAi = (input, more) => ({
    attributes: {
      "gen_ai.usage.input_tokens": input,
      "gen_ai.usage.output_tokens": 500,
      "gen_ai.usage.cache_read.input_tokens": 9000,
      ...more,
    },
  });
  test.each(
    Object.entries({
      OpenAI: {
        outputs: {
          usage: {
            prompt_tokens: 10_000,
            completion_tokens: 500,
            prompt_tokens_details: { cached_tokens: 9000 },
          },
        },
      },
      "OpenAI's Responses API": {
        outputs: {
          usage: { input_tokens: 10_000, output_tokens: 500, input_tokens_details: { cached_tokens: 9000 } },
        },
      },
      Anthropic: {
        outputs: { usage: { input_tokens: 1000, output_tokens: 500, cache_read_input_tokens: 9000 } },
      },
      Gemini: {
        outputs: {
          usageMetadata: {
            promptTokenCount: 10_000,
            candidatesTokenCount: 500,
            cachedContentTokenCount: 9000,
          },
        },
      },
      LangSmith: {
        outputs: {
          usage_metadata: {
            input_tokens: 10_000,
            output_tokens: 500,
            input_token_details: { cache_read: 9000 },
          },
        },
      },
      gen_ai: genAi(10_000),
      "gen_ai with Anthropic's figures": genAi(1000),
      OpenInference: {
        attributes: {
          "llm.token_count.prompt": 10_000,
          "llm.token_count.completion": 500,
          "llm.token_count.prompt_details.cache_read": 9000,
        },
      },
      Langfuse: {
        attributes: {
          "langfuse.observation.usage_details": '{"input":1000,"cache_read_input_tokens":9000,"output":500}',
        },
      },
    }),
  )("cached tokens in the convention of %s", async (_, call) => {
    expect(await usageOfCall(call)).toMatchObject({
      inputTokens: 10_000,
      cachedTokens: 9000,
      totalTokens: 10_500,
      costUsd: 0.0078,
    });
  });

  test("a total tells that cached tokens were left out of an input larger than they are", async () => {
    expect(await usageOfCall(genAi(20_000, { "gen_ai.usage.total_tokens": 29_500 }))).toMatchObject({
      inputTokens: 29_000,
      costUsd: 0.0458,
    });
  });

  test.each(
    Object.entries({
      OpenAI: {
        outputs: { usage: { completion_tokens: 1000, completion_tokens_details: { reasoning_tokens: 800 } } },
      },
      Gemini: { outputs: { usageMetadata: { candidatesTokenCount: 200, thoughtsTokenCount: 800 } } },
      gen_ai: {
        attributes: { "gen_ai.usage.output_tokens": 1000, "gen_ai.usage.reasoning.output_tokens": 800 },
      },
      Langfuse: {
        attributes: { "langfuse.observation.usage_details": '{"output":200,"output_reasoning_tokens":800}' },
      },
    }),
  )("reasoning tokens in the convention of %s", async (_, call) => {
    expect(await usageOfCall(call)).toMatchObject({
      outputTokens: 1000,
      reasoningTokens: 800,
      costUsd: 0.008,
    });
  });

  test("an unknown model is unpriced, and its parent says so beside the cost of the rest", async () => {
    const parent = makeSpan();
    const unknown = spanUsing(60, 40, { parent }, "no-such-model");
    for (const span of [unknown, parent]) await send(span);
    for (const span of [unknown, parent])
      expect(await usageOf(runIdOf(span))).toMatchObject({
        totalTokens: 100,
        costUsd: null,
        unpricedCalls: 1,
      });
    await send(spanUsing(200, 100, { parent }));
    expect(await usageOf(runIdOf(parent))).toMatchObject({
      totalTokens: 400,
      costUsd: 0.0012,
      unpricedCalls: 1,
    });
  });
});
