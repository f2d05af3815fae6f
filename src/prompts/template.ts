import { z } from "zod";
import { jsonObject } from "../lib/schemas.ts";

export const modelParameters = z.object({
  temperature: z.number().min(0).max(2).optional(),
  topP: z.number().min(0).max(1).optional(),
  maxOutputTokens: z.int().min(1).max(200_000).optional(),
  seed: z.int().optional(),
});

/** A prompt as Plumbline reads, edits and fills it. */
export const promptTemplate = z.object({
  format: z.enum(["mustache", "f-string"]).default("mustache"),
  messages: z
    .array(
      z.object({
        role: z.enum(["system", "user", "assistant", "tool", "placeholder"]),
        text: z
          .string()
          .max(1_000_000)
          .describe("For a placeholder, the name of the variable that holds its messages"),
        toolCalls: z
          .array(z.object({ id: z.string(), name: z.string(), arguments: z.string().describe("JSON text") }))
          .optional()
          .describe("An assistant's"),
        toolCallId: z.string().optional().describe("The call that a tool's message answers"),
      }),
    )
    .min(1)
    .max(200),
  schema: jsonObject.nullish().describe("A JSON Schema for the reply"),
  tools: z
    .array(z.object({ name: z.string().min(1), description: z.string().optional(), parameters: jsonObject }))
    .max(200)
    .optional(),
  defaults: jsonObject.optional().describe("Values for variables that are not given"),
  model: z.string().max(300).nullish().describe("Such as openai:gpt-4o-mini"),
  parameters: modelParameters.optional(),
});

export type PromptTemplate = z.output<typeof promptTemplate>;

/** Text in which nothing is a variable. */
export const asLiteral = (text: string, format: PromptTemplate["format"]): string =>
  format === "mustache" ? text.replace(/\{{2,}/g, "{{=| |=}}$&|={{ }}=|") : text.replace(/[{}]/g, "$&$&");
