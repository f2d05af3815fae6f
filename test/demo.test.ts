import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { binary } from "../scripts/server-process.ts";
import { createClient } from "../src/client/client.ts";
import { until } from "./support/until.ts";

test("the demo scores its app live, compares two experiments, keeps serving, and can be run again", async () => {
  const data = mkdtempSync(join(tmpdir(), "plumbline-test-"));
  onTestFinished(() => rmSync(data, { recursive: true }));
  for (const round of [1, 2]) {
    const env = { PATH: process.env.PATH, PLUMBLINE_CACHE: ".cache/sandbox" };
    const demo = spawn(process.execPath, [binary, "demo", "--port", "0", "--data", data], { env });
    onTestFinished(() => demo.kill());
    let output = "";
    for (const stream of [demo.stdout, demo.stderr]) stream.on("data", (chunk) => (output += chunk));
    await until(() => output.includes("Ctrl-C") || demo.exitCode !== null);
    expect(output).toMatch(/correct +60 .* higher, better\n/);
    expect(output).not.toContain("Warning");

    const [, link] = /Sign in: +(\S+)/.exec(output);
    const client = createClient({
      url: new URL(link).origin,
      apiKey: readFileSync(join(data, "api-key"), "utf8").trim(),
    });
    await expect
      .poll(() => client.rules.status({ rule: "answered" }), { timeout: 30_000 })
      .toMatchObject({ matched: 62 * round, scored: 62 * round });
    demo.kill("SIGINT");
    expect(await once(demo, "close")).toEqual([0, null]);
  }
});
