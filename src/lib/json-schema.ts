import { invalid, messageOf } from "./errors.ts";
import type { JsonObject } from "./json.ts";

/** What is wrong with a value, calling it `name`; or null. */
export type SchemaCheck = (value: unknown, name: string) => string | null;

/** Compiles a user's JSON Schema, or throws a 422 that begins with `what`. */
export async function compileSchema({ $schema, ...schema }: JsonObject, what: string): Promise<SchemaCheck> {
  // Loaded on first use, which spares every start.
  const { Ajv, Ajv2020 } = await import("./json-schema-drafts.ts");
  const Draft = /draft-0/.test(String($schema)) ? Ajv : Ajv2020;
  const ajv = new Draft({ strict: false, validateFormats: false, logger: false });
  try {
    const passes = ajv.compile({ ...schema, $async: false });
    return (value, name) => (passes(value) ? null : ajv.errorsText(passes.errors, { dataVar: name }));
  } catch (error) {
    throw invalid(`${what} is not a valid JSON Schema: ${messageOf(error)}`);
  }
}
