import { type Command, InvalidArgumentError } from "commander";
import type { Client, InputOf } from "../client/client.ts";
import { type Query, queryString } from "../client/query-string.ts";
import { parseId } from "../lib/ids.ts";
import { counted } from "../lib/text.ts";
import { connect } from "./connection.ts";
import { download, save } from "./download.ts";
import { parseMoment } from "./options.ts";
import { jsonOption, type OutputOptions, print } from "./output.ts";
import { exportTraces, importTraces } from "./trace-files.ts";
import { describeImport, describeRun, describeTree, listTable } from "./trace-text.ts";

export interface SelectionOptions extends OutputOptions {
  search?: string;
  filter?: string;
  treeFilter?: string;
  since?: number;
  until?: number;
}

function parseLimit(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= 1000) return Number(text);
  throw new InvalidArgumentError(
    "Expected a number from 1 to 1000. For more, use `plumbline traces export`.",
  );
}

export const selecting = (command: Command): Command =>
  command
    .argument("<project>", "its name or id")
    .option("--search <words>", "words that some run of the trace holds")
    .option("--filter <filter>", "tests the trace's root, as in 'gt(latency, 5)'")
    .option("--tree-filter <filter>", "tests whether any run of the trace passes")
    .option("--since <time>", "a time, UTC unless it says otherwise, or an age such as 7d", parseMoment)
    .option("--until <time>", "the same", parseMoment);

export const selectionOf = (
  project: string,
  { search, filter, treeFilter, since, until }: SelectionOptions,
): InputOf<Client["runs"]["stats"]> & Query => ({
  project,
  search,
  filter,
  treeFilter,
  from: since,
  to: until,
});

export function addTracesCommand(program: Command): void {
  const traces = program.command("traces").description("list, read, export and import traces");

  selecting(traces.command("list").description("list a project's newest traces"))
    .option("--limit <count>", "how many", parseLimit, 20)
    .option(...jsonOption)
    .action(async (project: string, options: SelectionOptions & { limit: number }) => {
      print(
        await connect().runs.list({ ...selectionOf(project, options), limit: options.limit }),
        options,
        listTable,
      );
    });

  traces
    .command("show")
    .description("show a trace's tree, and one run's inputs and outputs")
    .argument("<id>", "of the trace, or of any of its runs")
    .option(...jsonOption)
    .action(async (id: string, options: OutputOptions) => {
      const client = connect();
      const trace = await client.runs.trace({ id });
      const shown =
        trace.runs.find((run) => run.id === parseId(id)) ??
        trace.runs.find(({ isRoot }) => isRoot) ??
        trace.runs[0];
      const run = await client.runs.get({ id: shown?.id ?? id });
      print({ ...trace, run }, options, () => `${describeTree(trace.runs)}\n\n${describeRun(run)}`);
    });

  selecting(
    traces
      .command("export")
      .description("write whole traces as JSON Lines, with their scores and attachments"),
  )
    .option("-o, --output <file>", "in place of standard output")
    .option(...jsonOption)
    .option("--csv", "a row for each trace and a column for each score; implied by a .csv file")
    .action(async (project: string, options: SelectionOptions & { output?: string; csv?: boolean }) => {
      const { output: file, csv = /\.csv$/i.test(file ?? "") } = options;
      if (csv) {
        await save(await download(`/traces/export/csv?${queryString(selectionOf(project, options))}`), file);
        if (file) print({ file }, options, () => `Exported to ${file}.`);
        return;
      }
      const runs = await exportTraces(selectionOf(project, options), options.output);
      if (options.output)
        print(
          { runs, file: options.output },
          options,
          () => `Exported ${counted(runs, "run")} to ${options.output}.`,
        );
    });

  traces
    .command("import")
    .description("read runs from JSON Lines or a JSON array; doing it twice changes nothing")
    .argument("<file>", "- for standard input")
    .option("--project <name>", "in place of the project that each run names")
    .option(...jsonOption)
    .action(async (file: string, options: OutputOptions & { project?: string }) => {
      const result = await importTraces(file, options.project);
      print(result, options, describeImport);
      if (result.rejectedCount > 0)
        throw new Error(`${counted(result.rejectedCount, "row")} of ${file} could not be imported`);
    });
}
