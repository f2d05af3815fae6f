import { v7 } from "uuid";

/** A finished root run in the LangSmith shape. Give `parent` for a child. */
export function makeRun({ parent, ...fields } = {}) {
  const id = fields.id ?? v7();
  const start = Date.now() - 1000;
  return {
    id,
    trace_id: parent?.trace_id ?? id,
    parent_run_id: parent?.id,
    session_name: parent?.session_name,
    name: "step",
    run_type: "chain",
    start_time: new Date(start).toISOString(),
    end_time: new Date(start + 500).toISOString(),
    inputs: { question: "Where is my order?" },
    outputs: { answer: "It left today." },
    ...fields,
  };
}

/** A multipart body as the SDKs write it, with no filenames. Each part is `[name, content, type?]`. */
export function multipart(parts) {
  const boundary = "----test-boundary";
  const chunks = parts.flatMap(([name, content, type = "application/json"]) => [
    Buffer.from(
      `--${boundary}\r\nContent-Disposition: form-data; name="${name}"\r\nContent-Type: ${type}\r\n\r\n`,
    ),
    Buffer.from(
      typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content),
    ),
    Buffer.from("\r\n"),
  ]);
  const body = Buffer.concat([...chunks, Buffer.from(`--${boundary}--\r\n`)]);
  return [body, { "content-type": `multipart/form-data; boundary=${boundary}` }];
}

export async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}
