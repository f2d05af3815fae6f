/** Rows that are examples already, as our export and LangSmith's write them. They need no mapping. */
import { z } from "zod";
import { invalid, messageOf } from "../../lib/errors.ts";
import { parseId } from "../../lib/ids.ts";
import { parseJson } from "../../lib/json.ts";
import { checkPayloadSize } from "../../lib/payload.ts";
import { id, jsonObject, jsonObjectText, validate, wireTime } from "../../lib/schemas.ts";
import type { NewDataset } from "../datasets.ts";
import { splitNames } from "../splits.ts";
import { dataTypes } from "../tables.ts";
import type { ExampleChange } from "../write-examples.ts";
import { listNames, type Row, type Table } from "./table.ts";

const isObjectText = (text: string | undefined): boolean => text?.[0] === "{";

export const holdsWholeExamples = ({ rows }: Table): boolean =>
  rows.every(({ cells }) => isObjectText(cells.get("inputs")));

const attachment = z.object({ name: z.string(), content_type: z.string(), content: z.base64() });

const details = z.object({
  id: z.unknown().transform(parseId).optional(),
  metadata: jsonObject.nullish(),
  split: splitNames.nullish(),
  splits: splitNames.nullish(),
  created_at: wireTime.nullish(),
  source_run_id: id.nullish(),
  attachments: z.array(attachment).nullish(),
});

const settings = z.object({
  description: z.string().nullish(),
  data_type: z.enum(dataTypes).optional(),
  metadata: jsonObjectText("metadata").optional(),
  inputs_schema_definition: jsonObjectText("The inputs schema").nullish(),
  outputs_schema_definition: jsonObjectText("The outputs schema").nullish(),
  transformations: z.array(z.unknown()).nullish(),
});

const detailNames = Object.keys(details.shape);

export function unreadColumns({ columns }: Table): string[] {
  const unread = columns.filter((name) => ![...detailNames, "inputs", "outputs", "dataset"].includes(name));
  return unread.length > 0 ? [`Left out what is no part of an example: ${listNames(unread)}`] : [];
}

export function toWholeExample({ place, cells }: Row): ExampleChange {
  const what = `The example in ${place}`;
  const [inputs = "", outputs = "null"] = [cells.get("inputs"), cells.get("outputs")];
  if (outputs !== "null" && !isObjectText(outputs)) throw invalid(`${what}: outputs must be a JSON object`);
  for (const text of [inputs, outputs]) checkPayloadSize(Buffer.byteLength(text), what);
  const given = detailNames.map((name) => [name, parseJson(cells.get(name) ?? "null")]);
  const rest = validateAs(what, details, Object.fromEntries(given));
  return {
    id: rest.id ?? undefined,
    inputs,
    outputs: outputs === "null" ? null : outputs,
    metadata: rest.metadata ?? undefined,
    splits: rest.splits ?? rest.split ?? undefined,
    createdAt: rest.created_at ?? undefined,
    sourceRunId: rest.source_run_id ?? undefined,
    attachments: rest.attachments?.map(({ name, content_type, content }) => {
      const bytes = Buffer.from(content, "base64");
      checkPayloadSize(bytes.length, `An attachment in ${place}`);
      return { name, contentType: content_type, content: bytes };
    }),
  };
}

/** The first row of an export carries the dataset's own settings. */
export function settingsIn({ rows }: Table): Omit<NewDataset, "name"> {
  const text = rows[0]?.cells.get("dataset");
  if (!isObjectText(text)) return {};
  const given = validateAs("The dataset's settings", settings, parseJson(text as string));
  return {
    description: given.description,
    dataType: given.data_type,
    metadata: given.metadata,
    inputsSchema: given.inputs_schema_definition,
    outputsSchema: given.outputs_schema_definition,
    transformations: given.transformations && JSON.stringify(given.transformations),
  };
}

function validateAs<Schema extends z.ZodType>(
  what: string,
  schema: Schema,
  value: unknown,
): z.output<Schema> {
  try {
    return validate(schema, value);
  } catch (error) {
    throw invalid(`${what}: ${messageOf(error)}`);
  }
}
