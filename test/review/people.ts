import { createClient } from "../../src/client/client.ts";
import { makeRun } from "../support/runs.ts";

/** A client that holds a new reviewer's key. */
export async function reviewer(server, name) {
  const { key } = await server.client.apiKeys.create({ name, role: "reviewer" });
  return { key, client: createClient({ url: server.url, apiKey: key }) };
}

export async function sendRuns(server, project, count, fieldsOf = () => ({})) {
  const runs = Array.from({ length: count }, (_, index) =>
    makeRun({ session_name: project, inputs: { question: `Question ${index}` }, ...fieldsOf(index) }),
  );
  await server.call("POST", "/runs/batch", { post: runs });
  return runs;
}

/** Answers all that the queue offers, with `reviewOf(item)`. Returns the items. */
export async function reviewAll(client, queue, reviewOf) {
  const seen = [];
  for (;;) {
    const { items } = await client.reviews.next({ queue, count: 10 });
    if (items.length === 0) return seen;
    await Promise.all(items.map((item) => client.reviews.submit({ item: item.id, ...reviewOf(item) })));
    seen.push(...items);
  }
}

/** For runs whose half must be the same every time. */
export const stableId = (number) => `00000000-0000-4000-8000-${String(number).padStart(12, "0")}`;

/** A person's label, loaded through the public API. */
export const label = (server, run, key, fields, type = "app") =>
  server.call("POST", "/feedback", { run_id: run.id, key, feedback_source: { type }, ...fields });
