import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { caughtUp, withPlumbline } from "../frame/plumbline.ts";
import { perSecond, stopwatch } from "../frame/processes.ts";
import { Figures, type Row } from "../frame/row.ts";
import { withStorage } from "../frame/storage.ts";
import { multipart, requestsOf, sendAll } from "../workload/requests.ts";
import { attach, scoredAll } from "../workload/scoring.ts";
import { spansPerTrace, Workload } from "../workload/traces.ts";

const [answerMilliseconds, atOnce] = [200, 64];

const completion = JSON.stringify({
  model: "gpt-4o-mini",
  choices: [
    {
      index: 0,
      finish_reason: "stop",
      message: { role: "assistant", content: '{"reasoning":"It does.","score":true}' },
    },
  ],
  usage: { prompt_tokens: 400, completion_tokens: 20 },
});

export const row: Row = {
  summary: `Judge scoring under a cap, with a provider that answers in ${answerMilliseconds} ms, ${atOnce} at once`,
  size: { of: "traces", usual: 4000 },
  async run(settings) {
    const { size, seed, repeats } = settings;
    const calls = { open: 0, most: 0 };
    const provider = createServer((request, response) => {
      calls.most = Math.max(calls.most, ++calls.open);
      request.resume();
      setTimeout(() => {
        calls.open--;
        response.writeHead(200, { "content-type": "application/json" }).end(completion);
      }, answerMilliseconds);
    });
    await once(provider.listen(0, "127.0.0.1"), "listening");
    const env = {
      OPENAI_BASE_URL: `http://127.0.0.1:${(provider.address() as AddressInfo).port}/v1`,
      PLUMBLINE_JUDGE_MODEL: "openai:gpt-4o-mini",
    };
    const figures = new Figures();
    const workload = new Workload(size * spansPerTrace, seed);

    await withStorage(settings, (storage) =>
      withPlumbline(
        storage,
        async (server) => {
          const { client, url, pids } = server;
          await sendAll(url, requestsOf(workload, multipart));
          const { definition } = await client.evaluators.defineReadyMade({ template: "relevance" });
          for (let repeat = 0; repeat < repeats; repeat++) {
            const rule = await attach(client, `judge ${repeat}`, definition, {
              project: workload.project,
              weeklyCapUsd: 1000,
            });
            await caughtUp(server);
            const elapsed = stopwatch(pids);
            await client.rules.backfill({ rule });
            const { rule: after } = await scoredAll(client, rule, size);
            figures.add("scored, traced and metered", "scores/s", perSecond(size, elapsed()));
            figures.add(
              "scored, traced and metered",
              "scores/s",
              { value: (atOnce * 1000) / answerMilliseconds },
              "provider's limit",
            );
            assert.deepEqual([after.weekJudged, calls.most <= atOnce], [size, true]);
          }
        },
        env,
      ),
    ).finally(() => provider.close());
    return figures.all;
  },
};
