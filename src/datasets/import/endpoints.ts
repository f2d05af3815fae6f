import { z } from "zod";
import { endpoint } from "../../access/endpoint.ts";
import { listOf, name, queryBoolean } from "../../lib/schemas.ts";
import { importFile, previewFile } from "./import-file.ts";

const columns = listOf(z.string());

const reading = z.object({
  filename: z.string().optional(),
  encoding: z.string().optional(),
  sheet: z.string().optional(),
  inputs: columns.default([]),
  outputs: columns.default([]),
  metadata: columns.optional(),
  ignore: columns.optional(),
  split: z.string().optional(),
});

/** The body is the file. */
export const importEndpoints = [
  endpoint({
    route: "POST /datasets/import/preview",
    permission: "write",
    rawBody: true,
    input: reading,
    handler: (_, input, { body }) => previewFile(body, input),
  }),
  endpoint({
    route: "POST /datasets/import",
    permission: "write",
    rawBody: true,
    input: reading.extend({ name, description: z.string().optional(), append: queryBoolean.default(false) }),
    handler: (context, { name, description, append, ...options }, { body }) =>
      importFile(context, body, options, { name, description, append }),
  }),
];
