import { makeRun } from "../support/runs.ts";

export const start = Date.UTC(2026, 2, 1);
export const hours = (count) => count * 3_600_000;
export const micros = (milliseconds) => milliseconds * 1000;

/** A root with one model call below it, `at` hours after `start`. */
export function makeTrace(project, { at, seconds = 1, metadata = {}, call = {}, usage, ...root }) {
  const times = {
    start_time: start + hours(at),
    end_time: seconds === null ? undefined : start + hours(at) + seconds * 1000,
  };
  const parent = makeRun({ session_name: project, name: "chat", extra: { metadata }, ...times, ...root });
  const child = makeRun({
    parent,
    name: "model",
    run_type: "llm",
    ...times,
    start_time: times.start_time + 1,
    inputs: call.inputs ?? {},
    outputs: {},
    extra: { metadata: { ...call.metadata, usage_metadata: usage } },
  });
  return [parent, child];
}

const priced = (tokens, dollars) => ({ input_tokens: tokens, output_tokens: 0, total_cost: dollars });

/** Five traces over two days, in two threads and none. Returns their roots and model calls. */
export async function sendShop(server, project) {
  const traces = [
    {
      at: 0.5,
      seconds: 1,
      metadata: { thread_id: "t1", user_id: "ann", plan: "pro", retries: 0 },
      tags: ["web"],
      inputs: { question: "请退款" },
      usage: priced(100, 0.01),
      call: { metadata: { prompt_version: "v1" } },
    },
    {
      at: 0.75,
      seconds: 3,
      metadata: { thread_id: "t1", user_id: "ann", plan: "pro", retries: 2 },
      tags: ["web", "vip"],
      outputs: { answer: "Возврат оформлен" },
      usage: priced(200, 0.02),
      call: { metadata: { prompt_version: "v2" }, inputs: { system: "Never mention the zeppelin" } },
    },
    {
      at: 2,
      seconds: 10,
      metadata: { session_id: "t2", user_id: "bob", plan: 'a "free" one', retries: 10 },
      error: "Timeout talking to billing",
      inputs: { question: "ขอคืนเงินได้ไหม" },
      usage: { input_tokens: 50, output_tokens: 5 },
      call: { metadata: { lc_hub_commit_hash: "v2", ls_model_name: "our-own-model" } },
    },
    {
      at: 25,
      seconds: 2,
      name: "summarize",
      metadata: { user_id: "ann" },
      inputs: { text: "Café CRÈME, धन्यवाद" },
    },
    { at: 26, seconds: null, outputs: undefined },
  ].map((trace) => makeTrace(project, trace));
  await server.call("POST", "/runs/batch", { post: traces.flat() });
  const [roots, calls] = [0, 1].map((index) => traces.map((trace) => trace[index]));
  await server.call("POST", "/feedback", { run_id: roots[0].id, key: "correct", score: 1 });
  await server.call("POST", "/feedback", { run_id: roots[1].id, key: "correct", score: 0 });
  await server.call("POST", "/feedback", { run_id: roots[1].id, key: "tone", value: "curt" });
  return { roots, calls };
}
