import type { Output } from "../frame/api.ts";

export type Run = Output<"runs.list">["runs"][number];
export type WholeRun = Output<"runs.get">;
export type Score = Run["scores"][number];
