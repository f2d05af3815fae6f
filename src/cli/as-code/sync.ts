import type { Client } from "../../client/client.ts";
import { messageOf } from "../../lib/errors.ts";
import { stringifyJson } from "../../lib/json.ts";
import { counted } from "../../lib/text.ts";
import { printable } from "../output.ts";
import { planChanges } from "./changes.ts";
import { readFolder, writeFolder } from "./folder.ts";
import { readServer } from "./state.ts";

export const pull = async (client: Client, directory: string): Promise<{ files: string[] }> => ({
  files: writeFolder(directory, await readServer(client)),
});

async function confirmed(): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  return (
    (await (
      await import("@clack/prompts")
    ).confirm({ message: "Make these changes?", initialValue: false })) === true
  );
}

export async function apply(
  client: Client,
  { dir, yes, json }: { dir: string; yes?: boolean; json?: boolean },
): Promise<void> {
  const changes = await planChanges(client, readFolder(dir), await readServer(client));
  const say = (text: string): void => void (json || console.log(printable(text)));
  for (const { summary, detail } of changes)
    say(`Will ${summary}${detail ? `\n${detail.replace(/^/gm, "    ")}` : ""}`);
  const isApplied = changes.length > 0 && (yes || (!json && (await confirmed())));
  for (const [done, { summary, make }] of (isApplied ? changes : []).entries()) {
    await make().catch((error: unknown) => {
      throw new Error(
        `Could not ${summary}: ${messageOf(error)}\n${done} of ${counted(changes.length, "change")} were made. Fix it, and apply again.`,
      );
    });
  }
  say(
    changes.length === 0
      ? "No changes: the server matches the files."
      : isApplied
        ? `Made ${counted(changes.length, "change")}.`
        : "Nothing was changed. Add --yes to make these changes.",
  );
  if (json)
    console.log(
      stringifyJson({
        changes: changes.map(({ summary, detail }) => ({ summary, detail })),
        applied: Boolean(isApplied),
      }),
    );
}
