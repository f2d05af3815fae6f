import type { Command } from "commander";
import type { Client, InputOf } from "../client/client.ts";
import { answers } from "./command.ts";
import { collect, parsePair } from "./options.ts";

type Destinations = NonNullable<NonNullable<InputOf<Client["rules"]["update"]>["actions"]>["destinations"]>;

const types = ["webhook", "slack", "pagerduty", "email"] as const;

export type DestinationOptions = Partial<Record<(typeof types)[number], string[]>> & {
  header?: Record<string, string>;
};

export const withDestinations = (command: Command): Command =>
  command
    .option("--webhook <url>", 'post to this address, or "none"', collect)
    .option("--header <name=value>", "send this with each --webhook", parsePair)
    .option("--slack <url>", 'post to a Slack incoming webhook, or "none"', collect)
    .option("--pagerduty <routing-key>", 'page through the Events API, or "none"', collect)
    .option("--email <address>", 'write to this address, or "none"', collect);

/** A type that is given replaces those of its type. Undefined if none is given. */
export function toDestinations(
  options: DestinationOptions,
  before: { id: string; type: (typeof types)[number] }[] = [],
): Destinations | undefined {
  if (options.header && !options.webhook) throw new Error("--header goes with --webhook.");
  if (!types.some((type) => options[type])) return undefined;
  const given = (type: (typeof types)[number]): string[] =>
    options[type]?.filter((one) => one !== "none") ?? [];
  return [
    ...before.filter(({ type }) => !options[type]),
    ...given("webhook").map((url) => ({ type: "webhook" as const, url, headers: options.header })),
    ...given("slack").map((url) => ({ type: "slack" as const, url })),
    ...given("pagerduty").map((routingKey) => ({ type: "pagerduty" as const, routingKey })),
    ...given("email").map((to) => ({ type: "email" as const, to })),
  ];
}

export function addWebhookSecretCommand(program: Command): void {
  answers(
    program.command("webhook-secret").description("print the secret with which webhooks are signed"),
    (client) => client.webhooks.secret({}),
    ({ secret }) => secret,
  );
}
