import { parseTime } from "../../lib/time.ts";
import type { Project } from "../tables.ts";

/** The version of its dataset that an experiment ran on. The SDKs may say so only when it ends. */
export const experimentVersion = ({ extra }: Pick<Project, "extra">): number | null =>
  parseTime(JSON.parse(extra).metadata?.dataset_version);
