import { invalid } from "../lib/errors.ts";
import { compileSchema } from "../lib/json-schema.ts";
import type { Dataset, Example } from "./tables.ts";

type Checked = Pick<Example, "id" | "inputs" | "outputs">;

/** Returns the function that refuses an example which breaks the dataset's schemas. Outputs may be absent. */
export async function contractOf(
  dataset: Pick<Dataset, "inputsSchema" | "outputsSchema">,
): Promise<(example: Checked) => void> {
  const compile = (schema: string | null, what: string): ReturnType<typeof compileSchema> | null =>
    schema === null ? null : compileSchema(JSON.parse(schema), what);
  const checks = {
    inputs: await compile(dataset.inputsSchema, "The inputs schema"),
    outputs: await compile(dataset.outputsSchema, "The outputs schema"),
  };
  return (example) => {
    for (const field of ["inputs", "outputs"] as const) {
      const [check, text] = [checks[field], example[field]];
      const problem = check && text !== null && check(JSON.parse(text), field);
      if (problem) throw invalid(`Example ${example.id} breaks the dataset's schema: ${problem}`);
    }
  };
}
