import type { ReactNode } from "react";
import { formatTime as isoTime } from "../../lib/time.ts";
import { formatRelativeTime, formatTime } from "./format.ts";
import { missing } from "./missing.tsx";

/** A time in the browser's zone, with the exact instant on hover. */
export function Time({
  value,
  relative,
}: {
  value: number | null | undefined;
  relative?: boolean;
}): ReactNode {
  if (value == null) return missing;
  return (
    <time className="numeric" dateTime={isoTime(value)} title={isoTime(value)}>
      {relative ? formatRelativeTime(value) : formatTime(value)}
    </time>
  );
}
