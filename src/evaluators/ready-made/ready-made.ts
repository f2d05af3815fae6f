import { z } from "zod";
import { operation } from "../../access/operation.ts";
import { invalid } from "../../lib/errors.ts";
import type { JsonObject } from "../../lib/json.ts";
import { jsonObject, name, validate } from "../../lib/schemas.ts";
import { type Definition, evaluatorDefinition } from "../definition.ts";
import { readyMadeCode } from "./code.ts";
import { readyMadeJudges } from "./judges.ts";

/** A starting point. What it defines is an ordinary evaluator, whose score takes the evaluator's name. */
export interface ReadyMade {
  id: string;
  title: string;
  description: string;
  needsReference: boolean;
  /** With their defaults. */
  settings: JsonObject;
  define(settings: JsonObject, name: string): JsonObject;
}

export const readyMade = [...readyMadeCode, ...readyMadeJudges];

const kindOf = (value: unknown): string => (Array.isArray(value) ? "list" : typeof value);

export function defineReadyMade(id: string, settings: JsonObject = {}, name = id): Definition {
  const template = readyMade.find((one) => one.id === id);
  if (!template)
    throw invalid(
      `There is no ready-made evaluator "${id}". There are: ${readyMade.map((one) => one.id).join(", ")}`,
    );
  for (const [setting, value] of Object.entries(settings)) {
    if (!Object.hasOwn(template.settings, setting))
      throw invalid(
        `${id} has no setting "${setting}". It has: ${Object.keys(template.settings).join(", ")}`,
      );
    const usual = template.settings[setting];
    if (kindOf(value) !== kindOf(usual))
      throw invalid(`The setting "${setting}" takes a ${kindOf(usual)}, such as ${JSON.stringify(usual)}`);
  }
  return validate(evaluatorDefinition, template.define({ ...template.settings, ...settings }, name));
}

const readyMadeView = z.object({
  id: z.string(),
  title: z.string(),
  description: z.string(),
  needsReference: z.boolean(),
  settings: jsonObject,
  definition: evaluatorDefinition,
});

export const readyMadeOperations = {
  readyMade: operation({
    summary: "The ready-made evaluators, each with its default settings and the definition that those give",
    permission: "read",
    input: z.object({}),
    output: z.object({ templates: z.array(readyMadeView) }),
    handler: async () => ({
      templates: readyMade.map(({ define: _, ...about }) => ({
        ...about,
        definition: defineReadyMade(about.id),
      })),
    }),
  }),

  defineReadyMade: operation({
    summary: "A ready-made evaluator's definition with your settings, to test or to create",
    permission: "read",
    input: z.object({
      template: z.string(),
      settings: jsonObject.optional(),
      name: name.optional().describe("The key of its score"),
    }),
    output: z.object({ definition: evaluatorDefinition }),
    handler: async (_, { template, settings, name }) => ({
      definition: defineReadyMade(template, settings, name),
    }),
  }),
};
