import { asList, asObject, asText, parsedIfJson } from "../json.ts";
import type { Tool } from "./message.ts";

/** The tools that a model call offered, from its inputs or, as LangChain records them, from its `extra`. */
export function readTools(payload: unknown): Tool[] {
  const { tools, functions, config, invocation_params } = asObject(payload);
  const offered = tools ?? functions ?? asObject(config).tools ?? asObject(invocation_params).tools;
  return asList(parsedIfJson(offered))
    .map((tool) => asObject(parsedIfJson(tool)))
    .flatMap((tool) => asList(tool.functionDeclarations ?? tool.function_declarations ?? tool))
    .flatMap((entry) => {
      const tool = { ...asObject(entry), ...asObject(asObject(entry).function) };
      // A provider's built-in tool has only a type.
      const name = asText(tool.name ?? tool.type);
      const parameters =
        tool.parameters ?? tool.input_schema ?? tool.inputSchema ?? tool.parametersJsonSchema;
      return name ? [{ name, description: asText(tool.description), parameters }] : [];
    });
}
