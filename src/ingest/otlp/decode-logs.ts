/** Some instrumentation sends a span's messages as log records, which may come before it or after it. */
import type { Scope } from "../../access/context.ts";
import { groupBy } from "../../lib/collections.ts";
import { asList, asObject, asText, parseJson, stringifyJson } from "../../lib/json.ts";
import { checkNesting } from "../../lib/payload.ts";
import { loadLineage } from "../../runs/storage/lineage.ts";
import { readPayloads } from "../../runs/storage/payloads.ts";
import { type Batch, checkRowCount } from "../batch.ts";
import { exchangeInEvents } from "./conventions/gen-ai.ts";
import { toPayloads } from "./decode-traces.ts";
import { asFields } from "./read-span.ts";
import type { SpanEvent } from "./reading.ts";
import { asUuid, listIn, readEntries, readSpanIds, readTime, readValue, runIdOf } from "./values.ts";

interface LogRecord {
  runId: string;
  traceId: string;
  event: SpanEvent;
}

/** `resources` are `ResourceLogs`. Returns how many records were not taken, for any reason. */
export async function decodeLogs(scope: Scope, batch: Batch, resources: unknown[]): Promise<number> {
  const sent = resources
    .flatMap((resource) => listIn(resource, "scopeLogs"))
    .flatMap((scoped) => listIn(scoped, "logRecords"));
  checkRowCount(sent.length);
  const records: LogRecord[] = [];
  for (const wire of sent) batch.attempt("a log record", () => records.push(...readRecord(wire)));

  const byRun = groupBy(records, ({ runId }) => runId);
  const earlier = await storedEvents(scope, byRun);
  let taken = 0;
  for (const [id, group] of byRun) {
    batch.attempt(`the log records of run ${id}`, () => {
      // An exporter's batch may end in the middle of a conversation, and may be sent twice.
      const stored = earlier.get(id) ?? [];
      const known = new Set(stored.map((event) => stringifyJson(event)));
      const events = [
        ...stored,
        ...group.map(({ event }) => event).filter((event) => !known.has(stringifyJson(event))),
      ];
      const { inputs, outputs } = exchangeInEvents(events.sort((a, b) => (a.time ?? 0) - (b.time ?? 0)));
      const payloads = toPayloads({
        inputs: asFields(inputs, "input"),
        outputs: asFields(outputs, "output"),
        extra: { log_records: events },
      });
      batch.addRun({ kind: "patch", id, traceId: group[0]?.traceId, payloads }, {});
      taken += group.length;
    });
  }
  return sent.length - taken;
}

/** Nothing, unless it is a `gen_ai` record that names its span. */
function readRecord(record: unknown): LogRecord[] {
  const wire = asObject(record);
  const ids = readSpanIds(wire);
  const attributes = Object.fromEntries(readEntries(wire));
  const body = readValue(wire.body) ?? undefined;
  const name = asText(wire.eventName) ?? asText(attributes["event.name"]) ?? "";
  const words = [name, ...Object.keys(attributes), ...Object.keys(asObject(body))];
  if (!ids || !words.some((word) => word.startsWith("gen_ai."))) return [];
  const time =
    readTime(wire.timeUnixNano, "timeUnixNano") ??
    readTime(wire.observedTimeUnixNano, "observedTimeUnixNano");
  const event = { name, time, attributes, body };
  checkNesting(event, "the record");
  return [{ runId: runIdOf(ids), traceId: asUuid(ids.trace), event }];
}

async function storedEvents(
  { db, workspace }: Scope,
  wanted: Map<string, unknown>,
): Promise<Map<string, SpanEvent[]>> {
  const runs = (await loadLineage(db.read, workspace, [...wanted.keys()])).filter(({ id }) => wanted.has(id));
  const payloads = await readPayloads(db.read, runs, ["extra"]);
  return new Map(
    runs.map(({ id }, index) => {
      const { log_records } = asObject(parseJson(payloads[index]?.extra ?? "{}"));
      const events = asList(log_records).map(asObject);
      return [
        id,
        events.filter(
          ({ name, attributes }) => typeof name === "string" && attributes,
        ) as unknown as SpanEvent[],
      ];
    }),
  );
}
