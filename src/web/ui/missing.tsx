import type { ReactNode } from "react";
import { dash } from "./format.ts";

/** For a cell without a value: `row.name ?? missing`. */
export const missing: ReactNode = <span className="muted">{dash}</span>;
