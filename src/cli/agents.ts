import { cpSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Command } from "commander";
import { builtFile } from "../lib/built-file.ts";
import { connection } from "./connection.ts";

export function addAgentCommands(program: Command): void {
  program
    .command("mcp")
    .description("serve Plumbline's tools to a coding agent, on standard input and output")
    .action(async () => (await import("./mcp-relay.ts")).relayMcp(connection()));

  program
    .command("skill")
    .description("teach a coding agent to build evaluators")
    .command("install")
    .description("copy the skill into a folder of skills")
    .option("--dir <directory>", "where your agent looks for skills", ".agents/skills")
    .action(({ dir }: { dir: string }) => {
      const target = resolve(dir, "plumbline");
      cpSync(join(dirname(builtFile("plumbline.js")), "../skill"), target, { recursive: true });
      console.log(`Installed ${join(target, "SKILL.md")}`);
    });
}
