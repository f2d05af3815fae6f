import { z } from "zod";
import { endpoint } from "../../access/endpoint.ts";
import { groupBy } from "../../lib/collections.ts";
import { invalid } from "../../lib/errors.ts";
import { readMultipart } from "../../lib/multipart.ts";
import { name, validate } from "../../lib/schemas.ts";
import { getDataset } from "../datasets.ts";
import { importFile } from "../import/import-file.ts";
import { dataTypes } from "../tables.ts";
import { toWireDataset } from "./datasets.ts";

const settings = z.object({
  name,
  description: z.string().optional(),
  dataType: z.enum(dataTypes).optional(),
});

export const uploadEndpoint = endpoint({
  route: "POST /datasets/upload",
  permission: "write",
  rawBody: true,
  input: z.object({}),
  async handler(context, _, request) {
    const parts = groupBy(readMultipart(request.body, request.header("content-type")), (part) => part.name);
    const texts = (field: string): string[] => parts.get(field)?.map(({ bytes }) => bytes.toString()) ?? [];
    const [file] = parts.get("file") ?? [];
    if (!file) throw invalid('The form has no part named "file"');
    const destination = validate(settings, {
      name: texts("name")[0] || file.filename,
      description: texts("description")[0],
      dataType: texts("data_type")[0],
    });
    const options = { filename: file.filename, inputs: texts("input_keys"), outputs: texts("output_keys") };
    const { id } = await importFile(context, file.bytes, options, destination);
    return toWireDataset(context, await getDataset(context, id));
  },
});
