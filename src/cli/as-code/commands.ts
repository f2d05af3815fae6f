import type { Command } from "commander";
import { counted } from "../../lib/text.ts";
import { answers } from "../command.ts";
import { connect } from "../connection.ts";
import { jsonOption } from "../output.ts";

const directoryOption = ["--dir <directory>", "where the files are", "plumbline"] as const;

export function addAsCodeCommands(program: Command): void {
  answers(
    program
      .command("pull")
      .description("write the evaluators, rules and caps to files, over those that are there")
      .option(...directoryOption),
    async (client, { dir }: { dir: string }) => ({
      dir,
      ...(await (await import("./sync.ts")).pull(client, dir)),
    }),
    ({ dir, files }) => `Wrote ${counted(files.length, "file")} to ${dir}.`,
  );

  program
    .command("apply")
    .description("show how the server differs from those files, and then make it match")
    .option(...directoryOption)
    .option("--yes", "make the changes without asking")
    .option(...jsonOption)
    .action(async (options) => (await import("./sync.ts")).apply(connect(), options));
}
