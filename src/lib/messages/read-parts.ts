import { asList, asObject, asText, isJsonObject, type JsonObject, parsedIfJson } from "../json.ts";
import type { Part } from "./message.ts";

/** A message's content: a string, one block or a list of blocks. */
export function readParts(content: unknown): Part[] {
  return asList(content).flatMap((block) => {
    if (typeof block === "string") return words("text", block);
    return (isJsonObject(block) && readBlock(block)) || [{ type: "other", value: block }];
  });
}

export function words(type: "text" | "reasoning", text: unknown): Part[] {
  return typeof text === "string" && text !== "" ? [{ type, text }] : [];
}

function readBlock(block: JsonObject): Part[] | Part | undefined {
  if (typeof block.type !== "string") return readGeminiBlock(block);
  switch (block.type.replaceAll("-", "_")) {
    case "text":
    case "input_text":
    case "output_text":
    case "refusal": {
      const text = block.text ?? block.content ?? block.refusal;
      return typeof text === "string" ? words("text", text) : undefined;
    }
    case "reasoning":
    case "thinking":
    case "redacted_thinking":
      return [block.thinking, block.reasoning, block.text, block.content, block.summary]
        .flatMap(asList)
        .flatMap((item) => words("reasoning", asObject(item).text ?? item));
    case "image":
    case "image_url":
    case "input_image":
      return readMedia(block, true);
    case "file":
    case "input_file":
    case "document":
    case "audio":
    case "input_audio":
    case "blob":
    case "uri":
      return readMedia(block, block.modality === "image");
    case "tool_call":
    case "tool_use":
    case "server_tool_use":
    case "function_call":
    case "custom_tool_call":
      return readToolCall(block);
    case "tool_result":
    case "tool_call_response":
    case "function_call_output":
    case "custom_tool_call_output":
      return readToolResult(block);
    default:
      return undefined;
  }
}

/** Gemini's blocks have no type. Its REST API writes their keys in camel case, and its Python SDK in snake case. */
function readGeminiBlock(block: JsonObject): Part[] | Part | undefined {
  const call = block.functionCall ?? block.function_call;
  const response = block.functionResponse ?? block.function_response;
  const media = block.inlineData ?? block.inline_data ?? block.fileData ?? block.file_data;
  if (typeof block.text === "string") return words(block.thought ? "reasoning" : "text", block.text);
  if (isJsonObject(call)) return readToolCall(call);
  if (isJsonObject(response)) return readToolResult(response);
  return isJsonObject(media) ? readMedia(media, false) : undefined;
}

function readMedia(block: JsonObject, isImage: boolean): Part | undefined {
  const inner = block.source ?? block.image_url ?? block.image ?? block.file ?? block.input_audio;
  const media = { ...block, ...asObject(inner) };
  const mediaType = asText(media.media_type ?? media.mediaType ?? media.mime_type ?? media.mimeType);
  const address = asText(media.url ?? media.uri ?? media.fileUri ?? media.file_uri ?? media.file_url);
  // Base 64 has no colon, so this tells bare bytes from a URL.
  const data = asText(inner) ?? asText(media.data ?? media.base64 ?? media.file_data ?? media.content);
  const type = mediaType ?? (isImage ? "image/png" : "application/octet-stream");
  const url = address ?? (data && (data.includes(":") ? data : `data:${type};base64,${data}`));
  if (url && (isImage || mediaType?.startsWith("image/"))) return { type: "image", url };
  const name = asText(media.filename ?? media.title ?? media.file_id);
  return url || name ? { type: "file", url, name, mediaType } : undefined;
}

export function readToolCall(block: JsonObject): Part {
  const call = { ...block, ...asObject(block.function ?? block.custom) };
  return {
    type: "toolCall",
    id: asText(call.call_id ?? call.toolCallId ?? call.id),
    name: asText(call.name ?? call.toolName) ?? "",
    arguments: parsedIfJson(call.arguments ?? call.args ?? call.input ?? {}),
  };
}

/** How the Vercel AI SDK wraps what a tool returned. */
const wrappedOutput = /^(error-)?(text|json)$|^content$/;

export function readToolResult(block: JsonObject): Part {
  const given = block.content ?? block.output ?? block.response ?? block.result ?? null;
  const { type, value } = asObject(given);
  const wrapper = value === undefined ? null : wrappedOutput.exec(asText(type) ?? "");
  const isError = block.is_error || block.isError || block.status === "error" || wrapper?.[1];
  return {
    type: "toolResult",
    id: asText(block.tool_call_id ?? block.tool_use_id ?? block.call_id ?? block.toolCallId ?? block.id),
    name: asText(block.name ?? block.toolName),
    result: wrapper ? value : given,
    isError: isError ? true : undefined,
  };
}
