import type { Command } from "commander";
import type { Client, OutputOf } from "../client/client.ts";
import { type Report, spendCsv } from "../client/spend-csv.ts";
import { formatDollars } from "../lib/money.ts";
import { counted } from "../lib/text.ts";
import { answers } from "./command.ts";
import { readText } from "./files.ts";
import { parseCap, parseMoment, parseNumber } from "./options.ts";
import { table } from "./output.ts";

function costOf({ costUsd, unmeteredCalls }: Report["total"]): string {
  if (costUsd === null) return "not metered";
  return (
    formatDollars(costUsd) + (unmeteredCalls > 0 ? ` and ${counted(unmeteredCalls, "unmetered call")}` : "")
  );
}

function describeReport({ days, payers, total, defaultWeeklyCapUsd }: Report): string {
  const byDay = table(
    ["Day (UTC)", "Model", "Calls", "Tokens in", "Tokens out", "Cost"],
    days.map((row) => [row.date, row.model, row.calls, row.inputTokens, row.outputTokens, costOf(row)]),
  );
  const byPayer = table(
    ["Rule", "Evaluator", "Source", "Judged", "Cost"],
    payers.map((row) => [
      row.rule?.name ?? `(${row.purpose})`,
      row.evaluator?.name ?? null,
      row.source?.name ?? null,
      row.judged,
      costOf(row),
    ]),
  );
  const cap =
    defaultWeeklyCapUsd === null
      ? "There is no default cap."
      : `The default weekly cap is ${formatDollars(defaultWeeklyCapUsd)}.`;
  return [byDay, payers.length > 0 && byPayer, `Total: ${costOf(total)}. ${cap}`]
    .filter(Boolean)
    .join("\n\n");
}

export function addSpendCommand(program: Command): void {
  const spend = program.command("spend").description("what judges cost, and its caps");
  const report = spend
    .command("report", { isDefault: true })
    .description("by day and model, and by rule")
    .option("--since <time>", "a date, or an age such as 30d; Monday unless given", parseMoment)
    .option("--until <time>", "the same", parseMoment)
    .option("--csv", "print the days as CSV, to check against the provider's bill");
  answers(
    report,
    (client, { since, until }: { since?: number; until?: number }) =>
      client.spend.report({ from: since, to: until }),
    (result) => (report.opts().csv ? spendCsv(result.days).trimEnd() : describeReport(result)),
  );

  answers(
    spend
      .command("cap <dollars>")
      .description('set the weekly cap of each rule that has none of its own, or "none"'),
    async (client, _, text) => {
      const cap = parseCap(text);
      const weeklyCapUsd = cap === "none" ? null : cap;
      return { ...(await client.spend.setDefaultCap({ weeklyCapUsd })), weeklyCapUsd };
    },
    ({ weeklyCapUsd }) =>
      weeklyCapUsd === null
        ? "There is no default cap."
        : `Each such rule may spend ${formatDollars(weeklyCapUsd)} a week.`,
  );
}

export function addPricesCommand(program: Command): void {
  const prices = program
    .command("prices")
    .description("price models that the built-in table lacks or has wrong");
  const describe = (result: OutputOf<Client["prices"]["list"]>): string =>
    table(
      ["Model", "Provider", "Input $/M", "Output $/M", "Cache read $/M"],
      result.prices.map((price) => [
        price.modelPattern,
        price.provider ?? "any",
        price.inputUsdPerMillion,
        price.outputUsdPerMillion,
        price.cacheReadUsdPerMillion ?? null,
      ]),
    );

  answers(
    prices.command("list").description("the workspace's own prices"),
    (client) => client.prices.list({}),
    describe,
  );
  answers(
    prices
      .command("set <model>")
      .description("in dollars for a million tokens; * in the name stands for any characters")
      .requiredOption("--input <dollars>", "for input", parseNumber)
      .requiredOption("--output <dollars>", "for output", parseNumber)
      .option("--cache-read <dollars>", "for cached input", parseNumber)
      .option("--provider <name>", "only at this provider"),
    (
      client,
      {
        input,
        output,
        cacheRead,
        provider,
      }: { input: number; output: number; cacheRead?: number; provider?: string },
      modelPattern,
    ) =>
      client.prices.set({
        modelPattern,
        provider,
        inputUsdPerMillion: input,
        outputUsdPerMillion: output,
        cacheReadUsdPerMillion: cacheRead,
      }),
    describe,
  );
  answers(
    prices.command("delete <model>").description("remove one").option("--provider <name>", "as it was set"),
    (client, { provider }: { provider?: string }, modelPattern) =>
      client.prices.delete({ modelPattern, provider }),
    describe,
  );
}

export function addSecretsCommand(program: Command): void {
  const secrets = program.command("secrets").description("keys and addresses of model providers");
  answers(
    secrets.command("list").description("their names, and which providers are set up"),
    (client) => client.secrets.list({}),
    (result) =>
      `${table(
        ["Provider", "Set up", "Variables"],
        result.providers.map(({ provider, isSetUp, variables }) => [
          provider,
          isSetUp ? "yes" : "no",
          variables.join(" "),
        ]),
      )}\n\nStored: ${result.secrets.map(({ name }) => name).join(", ") || "none"}`,
  );
  answers(
    secrets
      .command("set <name>")
      .description("store what comes on standard input, which keeps it out of the shell's history"),
    (client, _, name) => client.secrets.set({ name, value: readText("-").trim() }),
    () => "Stored.",
  );
  answers(
    secrets.command("delete <name>").description("remove one"),
    (client, _, name) => client.secrets.delete({ name }),
    () => "Deleted.",
  );
}
