import type { CompositeDefinition, Definition, Resolved } from "../../evaluators/definition.ts";
import { settingsText, shortHash, templateText } from "../prompts/template-text.ts";

/** A definition as text to read and to compare. With `resolved`, also what it came to: the stored prompt, model and packages. */
export function definitionText(definition: Definition, resolved?: Resolved): string {
  const keys = definition.keys.length > 0 ? definition.keys : undefined;
  if (definition.kind === "code") {
    const { language, threadView, code } = definition;
    return `${settingsText({ language, threadView, keys, runtime: resolved?.runtime })}\n\n${code}`;
  }
  if (definition.kind === "composite")
    return [`weighted ${definition.aggregate} of`, ...definition.parts.map(describePart)].join("\n");

  const { prompt, model, parameters, fewShot, mapping } = definition;
  const template = "messages" in prompt ? prompt : resolved?.template;
  return [
    settingsText({
      prompt: "name" in prompt ? `${prompt.name}:${prompt.version}` : undefined,
      commit: resolved?.commit && shortHash(resolved.commit),
      model: resolved?.model ?? model,
      parameters,
      "few-shot examples": fewShot,
      keys,
    }),
    Object.entries(mapping)
      .map(([variable, path]) => `${variable} ← ${path}`)
      .join("\n"),
    template && templateText(template),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function describePart({ key, weight, gate }: CompositeDefinition["parts"][number]): string {
  const bounds = [
    gate?.min !== undefined && `≥ ${gate.min}`,
    gate?.max !== undefined && `≤ ${gate.max}`,
  ].filter(Boolean);
  return `${key} × ${weight}${bounds.length > 0 ? `, must be ${bounds.join(" and ")}` : ""}`;
}
