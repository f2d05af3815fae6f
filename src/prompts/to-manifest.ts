import { invalid } from "../lib/errors.ts";
import { asObject, type JsonObject, parsedIfJson } from "../lib/json.ts";
import { readModelName } from "../models/model-name.ts";
import { compileTemplate } from "./fill.ts";
import { modelClasses, roles } from "./manifest.ts";
import { variablesOf } from "./parse-template.ts";
import type { PromptTemplate } from "./template.ts";

const construct = (path: string, kwargs: JsonObject): JsonObject => ({
  lc: 1,
  type: "constructor",
  id: path.split("."),
  kwargs,
});

/** What both SDKs can pull and load. */
export function toManifest(template: PromptTemplate): JsonObject {
  const { format, schema, defaults } = template;
  const messages = template.messages.map((message) => {
    if (message.role === "placeholder")
      return construct("langchain_core.prompts.chat.MessagesPlaceholder", { variable_name: message.text });
    const input_variables = variablesOf({ format, messages: [message] });
    if (message.role === "tool" || message.toolCalls?.length)
      return finishedMessage({ format, messages: [message] }, input_variables);
    const prompt = construct("langchain_core.prompts.prompt.PromptTemplate", {
      input_variables,
      template: message.text,
      template_format: format,
    });
    const [speaker] = [...roles].find(([, role]) => role === message.role) ?? [];
    return construct(`langchain_core.prompts.chat.${speaker}MessagePromptTemplate`, { prompt });
  });
  const fields = {
    input_variables: variablesOf(template).filter((name) => !Object.hasOwn(defaults ?? {}, name)),
    ...(Object.keys(defaults ?? {}).length > 0 && { partial_variables: defaults }),
    messages,
  };
  const first = schema
    ? construct("langchain_core.prompts.structured.StructuredPrompt", {
        ...fields,
        schema_: { title: "reply", ...schema },
      })
    : construct("langchain_core.prompts.chat.ChatPromptTemplate", fields);
  if (template.tools?.length && !template.model)
    throw invalid("A prompt keeps its tools with its model. Choose a model, or remove the tools.");
  return template.model
    ? construct("langchain_core.runnables.RunnableSequence", {
        first,
        last: modelNode(template, template.model),
      })
    : first;
}

const modelModules: Record<string, string> = {
  openai: "langchain.chat_models.openai",
  anthropic: "langchain.chat_models.anthropic",
  gemini: "langchain_google_genai.chat_models",
  azure: "langchain.chat_models.azure_openai",
  bedrock: "langchain_aws.chat_models",
  vertex: "langchain.chat_models.vertexai",
};

function modelNode({ parameters = {}, tools }: PromptTemplate, fullName: string): JsonObject {
  const { provider, model } = readModelName(fullName);
  const [className] = [...modelClasses].find(([, known]) => known === provider) ?? [];
  const { temperature, topP, maxOutputTokens, seed } = parameters;
  const bound = construct(`${modelModules[provider]}.${className}`, {
    model,
    temperature,
    top_p: topP,
    max_tokens: maxOutputTokens,
    seed,
  });
  if (!tools?.length) return bound;
  return construct("langchain_core.runnables.RunnableBinding", {
    bound,
    config: {},
    kwargs: { tools: tools.map((tool) => ({ type: "function", function: tool })) },
  });
}

/** LangChain has no template for a tool's call or result. */
function finishedMessage(template: PromptTemplate, variables: string[]): JsonObject {
  if (variables.length > 0)
    throw invalid(
      `A tool's call or result cannot hold a variable in a stored prompt, and one holds "${variables[0]}"`,
    );
  const [message] = compileTemplate(template)({});
  if (message?.role === "tool")
    return construct("langchain_core.messages.ToolMessage", {
      content: message.content,
      tool_call_id: message.toolCallId,
    });
  const calls = template.messages[0]?.toolCalls?.map(({ id, name, arguments: text }) => ({
    id,
    name,
    args: asObject(parsedIfJson(text)),
  }));
  return construct("langchain_core.messages.AIMessage", { content: message?.content, tool_calls: calls });
}
