/** Times are integer microseconds since the epoch, everywhere but on the LangSmith wire. */

export const millisecond = 1000;
export const second = 1000 * millisecond;
export const minute = 60 * second;
export const hour = 60 * minute;
export const day = 24 * hour;

export const nowMicros = (): number => Date.now() * millisecond;

const isoTime = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(?:[.,](\d+))?\s?(Z|[+-]\d\d(?::?\d\d)?)?)?$/i;

/** Reads ISO 8601, where no zone means UTC, or an epoch time. Null if it is neither, or out of range. */
export function parseTime(value: unknown): number | null {
  const micros = typeof value === "number" ? Math.round(value * unitOf(value)) : parseIso(value);
  return Number.isSafeInteger(micros) ? micros : null;
}

/** The protocol says milliseconds, but ten digits are seconds: as milliseconds they fall in early 1970. */
const unitOf = (epoch: number): number => (epoch >= 1e9 && epoch < 1e10 ? second : millisecond);

function parseIso(value: unknown): number {
  const match = typeof value === "string" ? isoTime.exec(value) : null;
  if (!match) return Number.NaN;
  const [, date, clock = "00:00", fraction = "", zone = "Z"] = match;
  // `Date.parse` would turn 30 February into 2 March.
  if (new Date(date as string).getUTCDate() !== Number(date?.slice(8))) return Number.NaN;
  const whole = Date.parse(`${date}T${clock}${zone.length === 3 ? `${zone}:00` : zone}`);
  return whole * millisecond + Number(fraction.slice(0, 6).padEnd(6, "0"));
}

/** ISO 8601 in UTC, with microseconds. */
export function formatTime(micros: number): string;
export function formatTime(micros: number | null): string | null;
export function formatTime(micros: number | null): string | null {
  if (micros === null) return null;
  const seconds = Math.floor(micros / second);
  const fraction = String(micros - seconds * second).padStart(6, "0");
  return `${new Date(seconds * 1000).toISOString().slice(0, 19)}.${fraction}Z`;
}

export const week = 7 * day;

export const startOfDay = (time: number): number => Math.floor(time / day) * day;

/** Monday 00:00 UTC. The epoch fell on a Thursday. */
export const startOfWeek = (time: number): number => Math.floor((time + 3 * day) / week) * week - 3 * day;

export const formatDate = (time: number): string => formatTime(time).slice(0, 10);

/** Never below 0: the JS SDK adds microseconds to starts only, so a very quick run seems to end before it began. */
export const latencyOf = ({
  startTime,
  endTime,
}: {
  startTime: number;
  endTime: number | null;
}): number | null => (endTime === null ? null : Math.max(0, endTime - startTime));

export const toSeconds = (micros: number | null | undefined): number | null =>
  micros == null ? null : micros / second;
