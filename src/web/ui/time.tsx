import type { ReactNode } from "react";
import { formatTime as isoTime } from "../../lib/time.ts";
import { formatTime } from "./format.ts";
import { missing } from "./missing.tsx";

/** A time in the browser's zone, with the exact instant on hover. */
export function Time({ value }: { value: number | null | undefined }): ReactNode {
  if (value == null) return missing;
  const exact = isoTime(value);
  return (
    <time className="numeric" dateTime={exact} title={exact}>
      {formatTime(value)}
    </time>
  );
}
