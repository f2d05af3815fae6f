import { z } from "zod";
import { version } from "../../package.json";
import type { Operation } from "../access/operation.ts";
import type { JsonObject } from "../lib/json.ts";
import { operations } from "./features.ts";

export function jsonSchemaOf(schema: z.ZodType, io: "input" | "output"): JsonObject {
  const { $schema: _, ...described } = z.toJSONSchema(schema, { io, unrepresentable: "any" });
  return described;
}

const json = (schema: JsonObject): JsonObject => ({ content: { "application/json": { schema } } });

/** The operations. LangSmith's routes and OTLP are described by their makers. */
export function openApiDocument(origin: string): JsonObject {
  const paths = Object.entries<Record<string, Operation>>(operations).flatMap(([group, members]) =>
    Object.entries(members).map(([name, { summary, permission, input, output }]) => {
      const responses = {
        200: { description: "Done", ...json(jsonSchemaOf(output, "output")) },
        default: {
          description: "Refused",
          ...json({ type: "object", properties: { detail: { type: "string" } } }),
        },
      };
      const post = {
        operationId: `${group}.${name}`,
        tags: [group],
        summary,
        description: `Needs the ${permission} permission.`,
        requestBody: json(jsonSchemaOf(input, "input")),
        responses,
      };
      return [`/api/operations/${group}.${name}`, { post }];
    }),
  );
  return {
    openapi: "3.1.0",
    info: { title: "Plumbline", version },
    servers: [{ url: origin }],
    security: [{ key: [] }],
    components: { securitySchemes: { key: { type: "apiKey", in: "header", name: "x-api-key" } } },
    paths: Object.fromEntries(paths),
  };
}
