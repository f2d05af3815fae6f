import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { startFakeProvider } from "../../test/support/fake-provider.ts";
import { openDatabase } from "../db/database.ts";
import { createModels } from "../models/models.ts";
import { CapReached, Meter } from "./meter.ts";

test("a cap resets on Monday 00:00 UTC, not at the server's midnight", async () => {
  const directory = mkdtempSync(join(tmpdir(), "plumbline-test-"));
  const db = await openDatabase({ path: join(directory, "test.db") });
  const usage = { inputTokens: 1, outputTokens: 100, cacheReadTokens: 0, cacheWriteTokens: 0 };
  const provider = await startFakeProvider({ reply: () => ({ text: "OK", usage }) });
  vi.stubEnv("TZ", "Pacific/Auckland");
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(async () => {
    vi.useRealTimers().unstubAllEnvs();
    await Promise.all([db.close(), provider.close()]);
    rmSync(directory, { recursive: true });
  });

  const meter = new Meter(db, createModels());
  const budget = {
    payer: { workspace: 1, account: "rule", evaluatorId: "", sourceId: "" },
    cap: 15_000_000,
    prices: [{ modelPattern: "cent", inputUsdPerMillion: 0, outputUsdPerMillion: 100 }],
    credentials: (name) => provider.env[name],
  };
  const callAt = (time) => {
    vi.setSystemTime(time);
    return meter.call(budget, "openai:cent", {
      messages: [{ role: "user", content: "Hi" }],
      maxOutputTokens: 100,
    });
  };

  expect(await callAt("2026-03-02T00:00:00Z")).toMatchObject({ costUsd: 0.01 });
  await expect(callAt("2026-03-08T23:59:59.999Z")).rejects.toThrow(CapReached);
  expect(new Date().getDay(), "it is Monday already where the server is").toBe(1);
  expect(await callAt("2026-03-09T00:00:00Z")).toMatchObject({ costUsd: 0.01 });
  await expect(callAt("2026-03-09T00:00:01Z")).rejects.toThrow(CapReached);
});
