import { parsedIfJson } from "../../../lib/json.ts";
import { runTypes } from "../../../runs/tables.ts";
import type { Convention, Reading, Span } from "../reading.ts";

const spanKinds = new Map(runTypes.map((type) => [type, type]));

/** The SDKs send a run's inputs and outputs as `gen_ai.prompt` and `gen_ai.completion`. */
export const langsmith: Convention = (span, reading) => {
  const { attributes } = span;
  reading.ids = readIds(span);
  reading.projectId ??= attributes.text("langsmith.trace.session_id");
  reading.projectName ??= attributes.text("langsmith.trace.session_name");
  reading.name ??= attributes.text("langsmith.trace.name");
  reading.runType ??= attributes.oneOf("langsmith.span.kind", spanKinds);
  reading.usage ??= attributes.json("langsmith.usage_metadata", "langsmith.metadata.usage_metadata");
  const tags = attributes.json("langsmith.span.tags");
  reading.addTags(
    typeof tags === "string"
      ? tags
          .split(",")
          .map((tag) => tag.trim())
          .filter(Boolean)
      : tags,
  );
  reading.addMetadata(
    attributes.under("langsmith.metadata.").map(([key, value]) => [key, parsedIfJson(value)]),
  );
};

/**
 * The JS SDK's span processor drops spans that are not its own, and says how the rest are linked. It makes a run's
 * id from the span's alone, and gives feedback under that id.
 */
function readIds({ attributes, spanId }: Span): Reading["ids"] {
  const isRoot = attributes.json("langsmith.is_root") === true;
  const isRelinked = attributes.text("langsmith.traceable_parent_otel_span_id") !== undefined;
  return {
    id: attributes.text("langsmith.span.id") ?? (isRoot || isRelinked ? spanId.padStart(32, "0") : undefined),
    traceId: attributes.text("langsmith.trace.id"),
    parentId: isRoot ? null : attributes.text("langsmith.span.parent_id"),
    exampleId: attributes.text("langsmith.reference_example_id"),
  };
}
