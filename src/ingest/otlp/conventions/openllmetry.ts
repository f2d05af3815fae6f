import { type Convention, kinds } from "../reading.ts";

const spanKinds = kinds({ tool: ["tool"], chain: ["workflow", "task", "agent"] });
const requestTypes = kinds({ llm: ["chat", "completion"], embedding: ["embedding"], retriever: ["rerank"] });

/** What OpenLLMetry adds to `gen_ai`. */
export const openLlmetry: Convention = ({ attributes }, reading) => {
  reading.runType ??=
    attributes.oneOf("llm.request.type", requestTypes) ?? attributes.oneOf("traceloop.span.kind", spanKinds);
  reading.name ??= attributes.text("traceloop.entity.name");
  reading.inputs ??= attributes.json("traceloop.entity.input");
  reading.outputs ??= attributes.json("traceloop.entity.output");
  reading.tools ??= attributes
    .list("llm.request.functions.")
    ?.map((tool) => ({ parameters: tool.json("parameters", "input_schema"), ...tool.toObject() }));
  reading.addMetadata(attributes.under("traceloop.association.properties."));
};
