import type { Command } from "commander";
import { connect } from "./connection.ts";

export function addSignInCommand(program: Command): void {
  program
    .command("sign-in")
    .description("print a link that signs a browser in")
    .option("--json", "print JSON")
    .action(async ({ json }: { json?: boolean }) => {
      const link = await connect().access.signInLink({});
      console.log(json ? JSON.stringify(link) : link.url);
    });
}
