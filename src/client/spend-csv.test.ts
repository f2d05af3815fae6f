import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { spendCsv } from "./spend-csv.ts";

test("a model's name stays text in a spreadsheet, and a tiny cost stays a plain number", () => {
  const day = { date: "2027-01-04", calls: 2, judged: 2, inputTokens: 9, outputTokens: 3, unmeteredCalls: 1 };
  const [row] = parse(spendCsv([{ ...day, model: '=SUM(1, "2")', costUsd: 1e-7 }]), { columns: true });
  expect(row).toMatchObject({ model: `'=SUM(1, "2")`, cost_usd: "0.000000100", status: "partly metered" });
});
