import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { watch } from "../support/rules.ts";
import { makeRun } from "../support/runs.ts";
import { databases, useServer } from "../support/server.ts";
import { until } from "../support/until.ts";
import { startReceiver } from "./receiver.ts";

const receiver = await startReceiver();

describe.each(databases)("on %s", (database) => {
  const at = (name) => `/${database}/${name}`;
  const server = useServer({ database, env: { PLUMBLINE_PAGERDUTY_URL: receiver.url + at("pagerduty") } });
  const hook = (name) =>
    watch(server, null, { actions: { destinations: [{ type: "webhook", url: receiver.url + at(name) }] } });
  const logOf = ({ rule }, count) =>
    until(async () => {
      const { entries } = await server.client.rules.actionLog({ rule: rule.id });
      return entries.length >= count && entries.map(({ error }) => error).reverse();
    });

  test("a LangSmith rule posts its runs, signed, and pages, and its secrets never come back", async () => {
    const project = await server.client.projects.create({ name: "wire" });
    const made = await server.call("POST", "/runs/rules", {
      display_name: "wire",
      session_id: project.id,
      sampling_rate: 1,
      webhooks: [{ url: receiver.url + at("wire"), headers: { Authorization: "Bearer hush-1" } }],
      alerts: [{ type: "pagerduty", routing_key: "hush-2", summary: "Look", severity: "critical" }],
    });
    const path = `/runs/rules/${made.id}`;
    const again = await server.call("PATCH", path, made);
    expect(JSON.stringify([made, again, await server.client.rules.list({})])).not.toMatch(/hush|sealed/);
    const moved = [{ ...made.webhooks[0], url: receiver.url + at("elsewhere") }];
    expect((await server.request("PATCH", path, { webhooks: moved })).text).toContain("header values");

    const run = makeRun({ session_name: "wire" });
    await server.call("POST", "/runs/batch", { post: [run] });
    const [{ raw, headers }] = await receiver.received(at("wire"));
    const secret = (await server.cli(["webhook-secret"])).stdout.trim();
    expect(new Webhook(secret).verify(raw, headers)).toEqual({
      rule_id: made.id,
      start_time: run.start_time.replace("Z", "000Z"),
      end_time: run.end_time.replace("Z", "000Z"),
      runs: [expect.objectContaining({ id: run.id, inputs: run.inputs, outputs: run.outputs })],
    });
    expect(headers.authorization).toBe("Bearer hush-1");
    expect((await receiver.received(at("pagerduty")))[0].body).toMatchObject({
      routing_key: "hush-2",
      event_action: "trigger",
      payload: { summary: "Look", severity: "critical", source: `localhost:${server.port}` },
    });
    await logOf({ rule: made }, 2);
    expect(await server.call("GET", `${path}/logs`)).toMatchObject([
      { run_id: run.id, webhooks: { outcome: "success" }, alerts: { outcome: "success" } },
    ]);
    for (const file of readdirSync(server.dataDirectory).filter((name) => name.includes(".db")))
      expect(readFileSync(join(server.dataDirectory, file)).includes("hush-")).toBe(false);
  });

  test("a failed delivery outlives a crash with its id, and a refused one is not tried again", async () => {
    receiver.answers[at("flaky")] = () => 503;
    receiver.answers[at("gone")] = () => 404;
    const [flaky, gone] = [await hook("flaky"), await hook("gone")];
    await gone.send({});
    await logOf(gone, 1);
    await flaky.send({});
    await logOf(flaky, 1);
    await server.stop("SIGKILL");
    receiver.answers[at("flaky")] = () => 200;
    await server.start();
    expect(await logOf(flaky, 2)).toEqual([expect.stringMatching(/503.*tried again/), null]);
    expect(new Set(receiver.at(at("flaky")).map(({ headers }) => headers["webhook-id"])).size).toBe(1);
    expect(await logOf(gone, 1)).toEqual([expect.stringMatching(/answered 404\.$/)]);
    expect(receiver.at(at("gone"))).toHaveLength(1);
  });

  test("an endpoint that hangs holds up no other rule", async () => {
    let release = () => {};
    const held = new Promise((resolve) => {
      release = resolve;
    });
    receiver.answers[at("slow")] = () => held;
    const [slow, quick] = [await hook("slow"), await hook("quick")];
    await slow.send(...Array(600).fill({}));
    await receiver.received(at("slow"), 8);
    await quick.send({});
    expect(await logOf(quick, 1)).toEqual([null]);
    expect(receiver.at(at("slow"))).toHaveLength(8);
    release();
    await until(() => receiver.at(at("slow")).flatMap(({ body }) => body.runs).length === 600);
  });

  test("the CLI sets and removes a webhook, and bad input names its cause", async () => {
    const { rule } = await hook("first");
    const update = (...args) => server.cli(["rules", "update", rule.id, ...args]);
    expect((await update("--webhook", "file:///notes")).stderr).toContain("starts with http://");
    expect((await update("--webhook", receiver.url, "--header", "Host=x")).stderr).toContain('"Host" is not');
    expect((await update("--email", "team@example.com")).stderr).toContain("PLUMBLINE_SMTP_URL");
    expect((await update("--slack", receiver.url)).stdout).toMatch(/Sends to http.*first\nSends to Slack/);
    expect((await update("--webhook", "none")).stdout).not.toContain("first");
  });
});
