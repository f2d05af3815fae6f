import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { binary } from "../../scripts/server-process.ts";
import { apiKey, withPlumbline } from "../frame/plumbline.ts";
import { memoryMegabytes, stopwatch, timeCalls } from "../frame/processes.ts";
import { Figures, type Row } from "../frame/row.ts";
import { withStorage } from "../frame/storage.ts";

export const row: Row = {
  summary: "Start to healthy on empty storage, memory when idle, and a CLI command",
  async run(settings) {
    const figures = new Figures();
    for (let repeat = 0; repeat < settings.repeats; repeat++) {
      await withStorage(settings, (storage) => {
        // The server and the command are this process's children, so a little of its own CPU time is counted too.
        const elapsed = stopwatch([process.pid]);
        return withPlumbline(storage, async ({ url, pids, client }) => {
          assert.equal((await fetch(`${url}/health`)).status, 200);
          const { seconds, cpuSeconds } = elapsed();
          figures.add("start to healthy", "ms", { value: seconds * 1000, cpuSeconds });
          await sleep(2000);
          figures.add("memory when idle", "MB", { value: memoryMegabytes(pids[0], "now") });

          await client.projects.create({ name: "empty" });
          const env = { LANGSMITH_ENDPOINT: url, LANGSMITH_API_KEY: apiKey };
          const samples = await timeCalls([process.pid], 3, async () => {
            const { stdout } = await promisify(execFile)(
              process.execPath,
              [binary, "traces", "list", "empty", "--json"],
              { env },
            );
            assert.deepEqual(JSON.parse(stdout).runs, []);
          });
          for (const sample of samples) figures.add("a CLI command", "ms", sample);
        });
      });
    }
    return figures.all;
  },
};
