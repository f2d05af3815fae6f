import { parsedIfJson } from "../../../lib/json.ts";
import { runTypes } from "../../../runs/tables.ts";
import type { Convention } from "../reading.ts";

const spanKinds = new Map(runTypes.map((type) => [type, type]));

/** The SDKs send a run's inputs and outputs as `gen_ai.prompt` and `gen_ai.completion`. */
export const langsmith: Convention = ({ attributes }, reading) => {
  reading.ids = {
    id: attributes.text("langsmith.span.id"),
    traceId: attributes.text("langsmith.trace.id"),
    parentId: attributes.text("langsmith.span.parent_id"),
    exampleId: attributes.text("langsmith.reference_example_id"),
  };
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
