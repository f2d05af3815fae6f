/** A traced model call as a prompt that makes the same call again. */
import { invalid } from "../../lib/errors.ts";
import { asObject, asText, type JsonObject, parseJson, stringifyJson } from "../../lib/json.ts";
import { type Message, readMessages, readTools, textOf } from "../../lib/messages/read-messages.ts";
import { providerLabels } from "../../models/model-name.ts";
import { asLiteral, modelParameters, type PromptTemplate } from "../../prompts/template.ts";
import type { PayloadTexts } from "../../runs/storage/payloads.ts";
import type { Run } from "../../runs/tables.ts";

type TemplateMessage = PromptTemplate["messages"][number];

/** Files become variables, which keeps their base64 out of the editor. */
function toTemplateMessages({ role, parts }: Message, files: JsonObject): TemplateMessage[] {
  const literal = (text: string): string => asLiteral(text, "mustache");
  const results = parts.flatMap((part): TemplateMessage | [] =>
    part.type === "toolResult"
      ? { role: "tool", toolCallId: part.id ?? part.name, text: literal(textOf({ role, parts: [part] })) }
      : [],
  );
  const texts = parts.flatMap((part) => {
    if (part.type === "text") return literal(part.text);
    if ((part.type !== "image" && part.type !== "file") || !part.url) return [];
    const variable = `file_${Object.keys(files).length + 1}`;
    files[variable] = part.url;
    return `{{${variable}}}`;
  });
  const toolCalls = parts.flatMap((part) =>
    part.type === "toolCall"
      ? {
          id: part.id ?? part.name,
          name: part.name,
          arguments: asText(part.arguments) ?? stringifyJson(part.arguments ?? {}),
        }
      : [],
  );
  if (results.length > 0 && texts.length === 0) return results;
  const speaker = role === "system" || role === "assistant" ? role : "user";
  return [
    ...results,
    { role: speaker, text: texts.join("\n"), toolCalls: toolCalls.length > 0 ? toolCalls : undefined },
  ];
}

/** Instrumentation spells providers in many ways. One that is not known most likely speaks Chat Completions. */
function modelOf({ provider, model }: Run): string | null {
  const said = provider?.toLowerCase().replace(/google(?!.*vertex).*|gcp\.gen_ai/, "gemini") ?? "";
  const known = ["azure", "bedrock", "vertex", ...Object.keys(providerLabels)].find((name) =>
    said.includes(name),
  );
  return model && `${known ?? "openai"}:${model.replace(/^models\//, "")}`;
}

export function templateFromRun(
  run: Run,
  payloads: PayloadTexts,
): { template: PromptTemplate; inputs: JsonObject } {
  const [sent, extra] = [
    asObject(parseJson(payloads.inputs ?? "{}")),
    asObject(parseJson(payloads.extra ?? "{}")),
  ];
  const plain = asText(sent.prompt ?? (Array.isArray(sent.prompts) ? sent.prompts[0] : sent.input));
  const messages =
    readMessages(sent) ?? (plain ? [{ role: "user", parts: [{ type: "text", text: plain } as const] }] : []);
  if (messages.length === 0)
    throw invalid(
      `The inputs of "${run.name}" hold no messages or prompt, so there is no call to make again`,
    );

  const metadata = asObject(extra.metadata);
  const settings = {
    ...asObject(metadata.ls_invocation_params),
    ...asObject(extra.invocation_params),
    ...sent,
  };
  const given = {
    temperature: settings.temperature ?? metadata.ls_temperature,
    topP: settings.top_p,
    maxOutputTokens:
      settings.max_tokens ??
      settings.max_completion_tokens ??
      settings.max_output_tokens ??
      metadata.ls_max_tokens,
    seed: settings.seed,
  };
  const usable = Object.entries(given).filter(
    ([name, value]) => value != null && modelParameters.safeParse({ [name]: value }).success,
  );
  const tools = readTools(settings).map((tool) => ({
    ...tool,
    parameters: { type: "object", ...asObject(tool.parameters) },
  }));
  const schema = asObject(asObject(settings.response_format).json_schema).schema ?? settings.schema;
  const inputs: JsonObject = {};
  const template: PromptTemplate = {
    format: "mustache",
    messages: messages.flatMap((message) => toTemplateMessages(message, inputs)),
    model: modelOf(run),
    parameters: Object.fromEntries(usable),
    tools: tools.length > 0 ? tools : undefined,
    schema: schema ? asObject(schema) : undefined,
  };
  return { template, inputs };
}
