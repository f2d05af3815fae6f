/** A gate's result for a pull request, and for a CI system's test report. */
import type { Client, OutputOf } from "../client/client.ts";
import { comparisonHead, comparisonRows } from "./compare.ts";
import { figure, range, signed } from "./figures.ts";
import { printable } from "./output.ts";

export type GateReport = OutputOf<Client["experiments"]["gate"]>;
type Check = GateReport["checks"][number];

const demands = {
  noDrop: "drops by at most",
  noRise: "rises by at most",
  min: "is at least",
  max: "is at most",
};

const titleOf = ({ metric, kind, limit }: Check): string => `${metric} ${demands[kind]} ${limit}`;

const measured = ({ kind, value }: Check): string =>
  (kind === "min" || kind === "max" ? figure : signed)(value);

/** Names and reasons are users' text, which must not become markup, a link or a mention. */
const plain = (text: string): string =>
  printable(text)
    .replace(/\s+/g, " ")
    .replace(/[\\`*[\]<>|&~#]|(?<![^\W_])_|_(?![^\W_])|:(?=\/\/)/g, "\\$&")
    .replace(/@/g, "@\u200B");

function markdownTable(head: string[], rows: string[][]): string {
  const cells = [head, ...rows.map((row) => row.map(plain))];
  const widths = head.map((_, column) => Math.max(3, ...cells.map((row) => row[column]?.length ?? 0)));
  const line = (row: string[]): string =>
    `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`;
  return cells
    .toSpliced(
      1,
      0,
      widths.map((width) => "-".repeat(width)),
    )
    .map(line)
    .join("\n");
}

export function toMarkdown({ result, checks, comparison }: GateReport): string {
  const { baseline, candidate, warnings } = comparison;
  const rows = checks.map((check) => [
    titleOf(check),
    check.result,
    measured(check),
    range(check.interval?.low, check.interval?.high),
    `${check.n} of ${check.n + check.missing}`,
  ]);
  const notes = [
    ...checks.filter((check) => check.result !== "pass").map(({ metric, reason }) => `${metric}: ${reason}`),
    ...warnings.map((warning) => `Warning: ${warning}`),
  ];
  return [
    `## Gate: ${result}`,
    `Candidate ${plain(candidate.name)}, against the baseline ${plain(baseline.name)}.`,
    markdownTable(["Check", "Result", "Measured", "95% interval", "Scored"], rows),
    notes.map((note) => `- ${plain(note)}`).join("\n"),
    markdownTable(comparisonHead, comparisonRows(comparison)),
  ]
    .filter(Boolean)
    .join("\n\n");
}

const attribute = (text: string): string =>
  `"${printable(text.toWellFormed())
    .replace(/[\uFFFE\uFFFF]/g, "\uFFFD")
    .replace(/[&<>"\n\t]/g, (character) => `&#${character.charCodeAt(0)};`)}"`;

/** An inconclusive check is an error: as a skipped test it would show green. */
export function toJunit({ checks, comparison: { baseline, candidate } }: GateReport): string {
  const count = (result: Check["result"]): number => checks.filter((check) => check.result === result).length;
  const cases = checks.map((check) => {
    const message = attribute(`${check.reason} Measured: ${measured(check)}, n = ${check.n}.`);
    const problem =
      check.result === "pass"
        ? ""
        : `<${check.result === "fail" ? "failure" : "error"} type="${check.result}" message=${message}/>`;
    return `    <testcase classname="plumbline.gate" name=${attribute(titleOf(check))}>${problem}</testcase>`;
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    "<testsuites>",
    `  <testsuite name=${attribute(`${candidate.name} against ${baseline.name}`)} tests="${checks.length}" failures="${count("fail")}" errors="${count("inconclusive")}">`,
    ...cases,
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}
