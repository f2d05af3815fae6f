import { z } from "zod";
import { endpoint } from "../../access/endpoint.ts";
import { listOf, queryBoolean, reference } from "../../lib/schemas.ts";
import { getProject } from "../../runs/projects/projects.ts";
import { checkCriteria, selectionInput, toSelection } from "../../runs/selection-input.ts";
import { getDataset } from "../datasets.ts";
import { resolveVersion } from "../versions.ts";
import { download } from "./download.ts";
import { examplesAsCsv, examplesAsJsonl } from "./examples.ts";
import { examplesForFineTuning } from "./fine-tuning.ts";
import { runsAsCsv } from "./runs.ts";

const formats = [
  ["jsonl", "jsonl", examplesAsJsonl],
  ["csv", "csv", examplesAsCsv],
  ["openai_ft", "jsonl", examplesForFineTuning],
] as const;

const queryMicros = z.coerce.number().int().optional();

export const exportEndpoints = [
  ...formats.map(([format, extension, write]) =>
    endpoint({
      route: `GET /datasets/:id/${format}`,
      permission: "read",
      input: z.object({
        id: reference,
        as_of: z.string().optional(),
        splits: listOf(z.string()).pipe(z.array(z.string()).max(100)).optional(),
      }),
      async handler(context, { id, as_of, splits }) {
        const dataset = await getDataset(context, id);
        // One version throughout, whatever is written meanwhile.
        const asOf = Math.min(await resolveVersion(context.db.read, dataset, as_of), dataset.modifiedAt);
        const selection = { dataset: dataset.serial, asOf, splits };
        return download(dataset.name, extension, write(context, selection, dataset));
      },
    }),
  ),
  endpoint({
    route: "GET /traces/export/csv",
    permission: "read",
    input: selectionInput.extend({
      rootsOnly: queryBoolean.default(true),
      from: queryMicros,
      to: queryMicros,
    }),
    async handler(context, input) {
      // Once the reply has begun, it is too late for a 400.
      checkCriteria(input);
      const project = await getProject(context, input.project);
      return download(project.name, "csv", runsAsCsv(context, project, await toSelection(context, input)));
    },
  }),
];
