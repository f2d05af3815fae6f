import { makeRun } from "../support/runs.ts";

export const minute = 60_000;
export const micros = (milliseconds) => Math.round(milliseconds) * 1000;

/** Each item is a root run that started `at` a time, with a `score` for the key "good" if it has one. */
export async function sendTraffic(server, project, items) {
  const runs = items.map(({ at = Date.now() - minute, takes = 500, score: _, thread, ...fields }) =>
    makeRun({
      session_name: project,
      start_time: new Date(at).toISOString(),
      end_time: new Date(at + takes).toISOString(),
      extra: { metadata: { thread_id: thread } },
      ...fields,
    }),
  );
  await server.call("POST", "/runs/batch", { post: runs });
  const scores = runs.flatMap(({ id }, index) =>
    items[index].score === undefined
      ? []
      : { run_id: id, trace_id: id, key: "good", score: items[index].score },
  );
  await Promise.all(
    Array.from({ length: 20 }, async () => {
      while (scores.length > 0) await server.call("POST", "/feedback", scores.pop());
    }),
  );
}

export const times = (count, item) =>
  Array.from({ length: count }, (_, index) => item?.call?.(null, index) ?? item);
