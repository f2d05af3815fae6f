import type { Surface } from "../access/surface.ts";
import { importEndpoints } from "./import-traces.ts";
import { ingestEndpoints } from "./langsmith/endpoints.ts";
import { rejectionOperations } from "./operations.ts";
import { otlpEndpoints } from "./otlp/endpoints.ts";
import { settleTraces } from "./settle.ts";

export const ingest = {
  operations: { rejections: rejectionOperations },
  endpoints: [...ingestEndpoints, ...importEndpoints, ...otlpEndpoints],
  jobs: { settleTrace: { run: settleTraces, batch: 200 } },
} satisfies Surface;
