import { around, clip, type Interval, passFailRange, widenToHold, z95 } from "./interval.ts";

/** Wilson's (1927) interval for a share. Unlike p ± z·SE, it keeps a width at 0 of n and n of n. */
export function wilsonInterval(passes: number, n: number, z: number = z95): Interval | null {
  if (n === 0) return null;
  const padding = z * z;
  const centre = (passes + padding / 2) / (n + padding);
  const margin = (z * Math.sqrt((passes * (n - passes)) / n + padding / 4)) / (n + padding);
  return clip(widenToHold(around(centre, margin), passes / n), passFailRange);
}

export function shareOf(count: number, n: number): number | null {
  return n === 0 ? null : count / n;
}
