import {
  type Answer,
  type Content,
  type Fault,
  noUsage,
  piecesOf,
  serverEvent,
  textOf,
  type WireFormat,
  withSystem,
} from "./wire-format.ts";

interface Body {
  systemInstruction?: { parts: Content };
  contents: { role: string; parts: Content }[];
  generationConfig?: { responseSchema?: object };
}

const overQuota = "You exceeded your current quota, please check your plan and billing details.";

const faults: Record<Fault, [code: number, status: string, message: string]> = {
  "rate-limit": [429, "RESOURCE_EXHAUSTED", `${overQuota} Quota exceeded for metric: requests, limit: 15`],
  overloaded: [503, "UNAVAILABLE", "The model is overloaded. Please try again later."],
  "bad-key": [400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key."],
  "no-quota": [429, "RESOURCE_EXHAUSTED", `${overQuota} Quota exceeded for metric: requests, limit: 0`],
  "unknown-model": [404, "NOT_FOUND", "The model is not found for API version v1beta."],
  "too-long": [
    400,
    "INVALID_ARGUMENT",
    "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).",
  ],
};

const finishReasons = { stop: "STOP", length: "MAX_TOKENS", refusal: "SAFETY" };

function lastChunk(answer: Answer, text: string): object {
  const { inputTokens, outputTokens, cacheReadTokens } = answer.usage ?? noUsage;
  const calls = answer.toolCalls.map(({ id, name, arguments: input }) => ({
    functionCall: { id, name, args: JSON.parse(input) },
  }));
  // Gemini counts thinking apart from the reply.
  const thoughtsTokenCount = Math.floor(outputTokens / 2);
  return {
    candidates: [
      {
        content: { role: "model", parts: [{ text }, ...calls] },
        finishReason: finishReasons[answer.finish],
        index: 0,
      },
    ],
    usageMetadata: {
      promptTokenCount: inputTokens,
      cachedContentTokenCount: cacheReadTokens,
      candidatesTokenCount: outputTokens - thoughtsTokenCount,
      thoughtsTokenCount,
      totalTokenCount: inputTokens + outputTokens,
    },
    modelVersion: answer.model,
  };
}

/** generateContent, on the Gemini API and on Vertex. */
export const geminiFormat: WireFormat<Body> = {
  read: (body, path) => ({
    model: /models\/([^:]+)/.exec(path)?.[1] ?? "",
    messages: withSystem(
      body.systemInstruction?.parts,
      body.contents.map(({ role, parts }) => ({
        role: role === "model" ? "assistant" : role,
        text: textOf(parts),
      })),
    ),
    schema: body.generationConfig?.responseSchema ?? null,
    stream: path.includes(":streamGenerateContent"),
  }),

  whole: (answer) => lastChunk(answer, answer.text),

  streamType: "text/event-stream",

  stream: (answer) => ({
    content: piecesOf(answer.text).map((text) =>
      serverEvent({
        candidates: [{ content: { role: "model", parts: [{ text }] }, index: 0 }],
        modelVersion: answer.model,
      }),
    ),
    ending: [serverEvent(lastChunk(answer, ""))],
  }),

  streamError: serverEvent({ error: { code: 503, message: "Overloaded", status: "UNAVAILABLE" } }),

  fault(fault, retryAfterSeconds) {
    const [code, status, message] = faults[fault];
    const details: object[] = [];
    if (fault === "bad-key")
      details.push({ "@type": "type.googleapis.com/google.rpc.ErrorInfo", reason: "API_KEY_INVALID" });
    if (retryAfterSeconds !== undefined) {
      details.push({
        "@type": "type.googleapis.com/google.rpc.RetryInfo",
        retryDelay: `${retryAfterSeconds}s`,
      });
    }
    return { status: code, body: { error: { code, message, status, details } } };
  },
};
