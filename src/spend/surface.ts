import type { Surface } from "../access/surface.ts";
import { priceOperations } from "./price-operations.ts";

export const spend = {
  operations: { prices: priceOperations },
  endpoints: [],
  jobs: {},
} satisfies Surface;
