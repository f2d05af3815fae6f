import { tooLarge } from "../../lib/errors.ts";
import { asObject, asText, type JsonObject } from "../../lib/json.ts";
import { formatMegabytes, limits } from "../../lib/limits.ts";
import { payloadFromValue } from "../../lib/payload.ts";
import { checkRowCount } from "../batch.ts";
import { listIn, readEntries } from "./values.ts";

/** What the spans of one resource and instrumentation scope share. Each run gets a copy. */
export interface Origin {
  projectName: string | undefined;
  labels: [string, unknown][];
  runtime: JsonObject;
}

interface Group {
  origin: Origin;
  spans: unknown[];
}

/** Of a resource's attributes, those that describe the machine are not worth indexing. */
const machineDetail = /^(telemetry|process|host|os|container)\.|^service\.instance\.id$/;

export function groupByOrigin(resources: unknown[], projectName: string | undefined): Group[] {
  const groups: Group[] = [];
  let [spanCount, copiedBytes] = [0, 0];
  for (const resource of resources) {
    const attributes = readEntries(asObject(resource).resource);
    const labels = [...attributes].filter(([key]) => !machineDetail.test(key));
    const machine = [...attributes].filter(([key]) => machineDetail.test(key));
    for (const scoped of listIn(resource, "scopeSpans")) {
      const spans = listIn(scoped, "spans");
      if (spans.length === 0) continue;
      const scope = asObject(asObject(scoped).scope);
      const origin: Origin = {
        projectName: projectName ?? asText(attributes.get("openinference.project.name")),
        labels,
        runtime: {
          ...Object.fromEntries([...machine, ...readEntries(scope)]),
          library: asText(scope.name),
          library_version: asText(scope.version),
        },
      };
      groups.push({ origin, spans });
      spanCount += spans.length;
      copiedBytes += spans.length * payloadFromValue(origin, "a resource").text.length;
      checkCopiedBytes(copiedBytes);
    }
  }
  checkRowCount(spanCount);
  return groups;
}

function checkCopiedBytes(bytes: number): void {
  if (bytes <= limits.requestBytes) return;
  throw tooLarge(
    `With a resource's attributes copied to each of its spans, this request is over the limit of ${formatMegabytes(limits.requestBytes)}. Send smaller batches.`,
  );
}
