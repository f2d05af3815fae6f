import { type Command, Option } from "commander";
import { type Role, roles } from "../access/permissions.ts";
import { formatTime } from "../lib/time.ts";
import { answers } from "./command.ts";
import { table } from "./output.ts";

export function addApiKeysCommand(program: Command): void {
  const keys = program.command("api-keys").description("make, list and revoke API keys");
  answers(
    keys
      .command("create <name>")
      .description("print a new key, once. Its holder signs in with it")
      .addOption(
        new Option("--role <role>", "a reviewer can only read and review")
          .choices(roles)
          .makeOptionMandatory(),
      ),
    (client, { role }: { role: Role }, name) => client.apiKeys.create({ name, role }),
    ({ key }) => key,
  );
  answers(
    keys.command("list").description("list the keys"),
    (client) => client.apiKeys.list({}),
    ({ keys }) =>
      table(
        ["Name", "Role", "Made"],
        keys.map(({ name, role, createdAt }) => [name, role, formatTime(createdAt)]),
      ),
  );
  answers(
    keys.command("revoke <name>").description("revoke a key, and sign its holder out"),
    (client, _options, key) => client.apiKeys.revoke({ key }),
    ({ name }) => `Revoked ${name}.`,
  );
}
