/** What every route of the protocol's second version has in common. */
import { z } from "zod";
import type { JsonObject } from "../../../lib/json.ts";
import { listOf, wireTime } from "../../../lib/schemas.ts";
import { day, nowMicros } from "../../../lib/time.ts";
import type { RunSelection } from "../../query/selection.ts";

/** Ignoring such a field would answer another question than the one asked. */
export const unsupported = z.null("Plumbline does not offer this").optional();

const pageSize = z.coerce.number().int().min(1).max(1000).default(100);

export const cursorPaging = { page_size: pageSize, cursor: z.string().nullish() };
export const offsetCursor = { page_size: pageSize, cursor: z.coerce.number().int().min(0).default(0) };

/** Fields by their names in upper case. */
export const selects = listOf(z.string().toLowerCase())
  .nullish()
  .transform((fields) => fields ?? []);

export const pick = (source: JsonObject, fields: string[]): JsonObject =>
  Object.fromEntries(
    Object.entries(source).filter(([field, value]) => value !== null && fields.includes(field)),
  );

export const searchWindow = z.object({
  min_start_time: wireTime.nullish(),
  max_start_time: wireTime.nullish(),
  ai_search: unsupported,
  sem_filter: unsupported,
  thread_filter: unsupported,
  min_feedback_modified_at: unsupported,
  max_feedback_modified_at: unsupported,
});

export const periodOf = (wire: z.output<typeof searchWindow>): Pick<RunSelection, "from" | "to"> => ({
  from: wire.min_start_time ?? nowMicros() - day,
  to: wire.max_start_time ?? undefined,
});

/** The first version writes costs as decimal strings. */
export function withNumericCosts(wire: JsonObject): JsonObject {
  const costs = ["prompt_cost", "completion_cost", "total_cost"].filter(
    (field) => typeof wire[field] === "string",
  );
  return { ...wire, ...Object.fromEntries(costs.map((field) => [field, Number(wire[field])])) };
}

export function withRawDetails(wire: JsonObject): JsonObject {
  const { prompt_token_details: prompt, completion_token_details: completion } = wire;
  return {
    ...wire,
    prompt_token_details: prompt && { raw: prompt },
    completion_token_details: completion && { raw: completion },
  };
}
