import { sql } from "kysely";
import { z } from "zod";
import { anyOf, type Condition } from "../db/filter-sql.ts";
import { listOf } from "../lib/schemas.ts";

export const splitName = z
  .string()
  .min(1)
  .max(100)
  .regex(/^[^\n]+$/, "a split's name must be one line");
/** One name or several. Together they must fit in an index entry. */
export const splitNames = listOf(splitName).refine(
  (names) => Buffer.byteLength(names.join()) <= 2000,
  "the splits' names are over the limit of 2,000 bytes",
);

const defaultSplit = "base";

/** Each name stands between newlines, so that an index alone can answer which examples are in a split. */
export const encodeSplits = (names: string[]): string =>
  `\n${[...new Set(names.length > 0 ? names : [defaultSplit])].join("\n")}\n`;

export const decodeSplits = (splits: string): string[] => splits.slice(1, -1).split("\n");

export const inAnySplit = (names: string[]): Condition =>
  anyOf(names.map((name) => sql`replace(splits, ${`\n${name}\n`}, '') <> splits`));
