/** A commit holds a serialized LangChain object. Its classes are known by name: namespaces differ by language. */
import { badRequest, invalid } from "../lib/errors.ts";
import { asList, asObject, asText, isJsonObject, type JsonObject, stringifyJson } from "../lib/json.ts";
import { readTools } from "../lib/messages/read-tools.ts";
import { validate } from "../lib/schemas.ts";
import { asLiteral, modelParameters, type PromptTemplate, promptTemplate } from "./template.ts";

const classOf = (node: unknown): string => String(asList(asObject(node).id).at(-1));
const fieldsOf = (node: unknown): JsonObject => asObject(asObject(node).kwargs);

const chains = ["PromptPlayground", "RunnableSequence"];
const prompts = ["StructuredPrompt", "ChatPromptTemplate", "PromptTemplate"];
const storedOnly = [
  "FewShotPromptTemplate",
  "FewShotChatMessagePromptTemplate",
  "FewShotPromptWithTemplates",
];

export function checkManifest(manifest: JsonObject): void {
  if (!Array.isArray(manifest.id)) throw badRequest("Manifest must have an id field");
  const type = classOf(manifest);
  if (![...chains, ...prompts, ...storedOnly].includes(type))
    throw badRequest(`Manifest type ${type} is not supported`);
}

/** The prompt alone, for callers who did not ask for its model. */
export const withoutModel = (manifest: unknown): unknown =>
  chains.includes(classOf(manifest)) ? fieldsOf(manifest).first : manifest;

export const roles = new Map<string, PromptTemplate["messages"][number]["role"]>([
  ["System", "system"],
  ["Human", "user"],
  ["AI", "assistant"],
  ["Tool", "tool"],
]);

/** Throws a 422 for a prompt that can be stored and pulled, but not filled here. */
export function fromManifest(manifest: unknown): PromptTemplate {
  const prompt = withoutModel(manifest);
  if (!prompts.includes(classOf(prompt)))
    throw invalid(
      `A ${classOf(prompt)} cannot be filled here. Push a StructuredPrompt or a ChatPromptTemplate.`,
    );
  const fields = fieldsOf(prompt);
  const nodes =
    classOf(prompt) === "PromptTemplate"
      ? [{ id: ["HumanMessagePromptTemplate"], kwargs: { prompt } }]
      : asList(fields.messages);
  const parts = nodes.flatMap((node) => asList(fieldsOf(node).prompt));
  const formats = new Set(
    parts.map((part) => fieldsOf(part).template_format ?? fields.template_format ?? "f-string"),
  );
  if (formats.size > 1)
    throw invalid("The prompt mixes template formats. Use mustache or f-string throughout.");
  const [format = "mustache"] = formats;
  const optional = nodes
    .map(fieldsOf)
    .flatMap(({ optional, variable_name }) => (optional ? [[variable_name, []]] : []));
  const model = readModel(prompt === manifest ? null : manifest);
  return validate(promptTemplate, {
    ...model,
    format,
    messages: nodes.map((node) => readMessage(node, format === "mustache")),
    schema: unwrapSchema(fields.schema_ ?? fields.schema ?? model.schema),
    defaults: { ...Object.fromEntries(optional), ...asObject(fields.partial_variables) },
  });
}

function readMessage(node: unknown, isMustache: boolean): PromptTemplate["messages"][number] {
  const [type, fields] = [classOf(node), fieldsOf(node)];
  if (type === "MessagesPlaceholder") return { role: "placeholder", text: String(fields.variable_name) };
  const role = roles.get(type.replace(/Message(PromptTemplate)?$/, ""));
  if (!role) throw invalid(`A ${type} in a prompt cannot be filled here`);
  if (type.endsWith("PromptTemplate")) return { role, text: asList(fields.prompt).map(partText).join("\n") };
  // A finished message, in which braces are only text.
  const content = asList(fields.content)
    .map((part) => asText(part) ?? asText(asObject(part).text) ?? "")
    .join("\n");
  const calls = asList(fields.tool_calls)
    .map(asObject)
    .map(({ id, name, args }) => ({ id: String(id), name: String(name), arguments: stringifyJson(args) }));
  return {
    role,
    text: asLiteral(content, isMustache ? "mustache" : "f-string"),
    toolCalls: calls.length > 0 ? calls : undefined,
    toolCallId: asText(fields.tool_call_id),
  };
}

function partText(part: unknown): string {
  const { template } = fieldsOf(part);
  return asText(template) ?? asText(asObject(template).url) ?? "";
}

/** LangChain also takes a schema in the wrapping of an OpenAI function. */
function unwrapSchema(schema: unknown): unknown {
  if (!isJsonObject(schema) || schema.properties) return schema;
  const inner = schema.parameters ?? schema.schema ?? schema.json_schema ?? schema.function;
  return inner ? unwrapSchema(inner) : schema;
}

export const modelClasses = new Map([
  ["ChatOpenAI", "openai"],
  ["ChatAnthropic", "anthropic"],
  ["ChatGoogleGenerativeAI", "gemini"],
  ["AzureChatOpenAI", "azure"],
  ["ChatBedrockConverse", "bedrock"],
  ["ChatBedrock", "bedrock"],
  ["ChatVertexAI", "vertex"],
]);

/** Keys and addresses in a manifest are never used: only an administrator chooses where calls go. */
export function readModel(
  node: unknown,
): Pick<PromptTemplate, "model" | "parameters" | "tools"> & { schema?: unknown } {
  const fields = fieldsOf(node);
  if (chains.includes(classOf(node))) return readModel(asList(fields.middle)[0] ?? fields.last);
  if (fields.bound) {
    const tools = readTools(fields.kwargs).map((tool) => ({
      ...tool,
      parameters: asObject(tool.parameters),
    }));
    return {
      ...readModel(fields.bound),
      schema: asObject(fields.kwargs).response_format,
      tools: tools.length > 0 ? tools : undefined,
    };
  }
  const name =
    fields.deployment_name ?? fields.azure_deployment ?? fields.model ?? fields.model_name ?? fields.model_id;
  if (typeof name !== "string") return {};
  const parameters = modelParameters.safeParse({
    temperature: fields.temperature ?? undefined,
    topP: fields.top_p ?? undefined,
    maxOutputTokens:
      fields.max_tokens ?? fields.max_completion_tokens ?? fields.max_output_tokens ?? undefined,
    seed: fields.seed ?? undefined,
  });
  const provider = modelClasses.get(classOf(node)) ?? classOf(node);
  return { model: `${provider}:${name.replace(/^models\//, "")}`, parameters: parameters.data };
}
