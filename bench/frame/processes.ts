/** What running processes have used, from Linux's /proc. */
import { readdirSync, readFileSync } from "node:fs";
import type { Sample } from "./row.ts";

const ticksPerSecond = 100;

/** Empty for a process that has ended meanwhile. */
function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}

function cpuSecondsOf(pids: number[]): number {
  const processes = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => {
      const fields = readProc(`${pid}/stat`)
        .replace(/^.*\) /s, "")
        .split(" ")
        .map(Number);
      // Its own user and system time, and those of the children that it has waited for.
      return {
        pid: Number(pid),
        parent: fields[1],
        ticks: fields.slice(11, 15).reduce((sum, ticks) => sum + ticks, 0),
      };
    });
  const family = new Set(pids);
  for (const member of family)
    for (const { pid, parent } of processes) if (parent === member) family.add(pid);
  return processes.reduce((sum, { pid, ticks }) => sum + (family.has(pid) ? ticks : 0), 0) / ticksPerSecond;
}

export function memoryMegabytes(pid: number, which: "now" | "peak"): number {
  const field = new RegExp(`${which === "now" ? "VmRSS" : "VmHWM"}:\\s*(\\d+)`);
  return Number(field.exec(readProc(`${pid}/status`))?.[1]) / 1024;
}

export interface Timing {
  seconds: number;
  cpuSeconds: number;
}

/** Each call of the returned function tells what has passed, and what these processes and their children have used. */
export function stopwatch(pids: number[]): () => Timing {
  const [cpu, start] = [cpuSecondsOf(pids), performance.now()];
  return () => ({ seconds: (performance.now() - start) / 1000, cpuSeconds: cpuSecondsOf(pids) - cpu });
}

export const perSecond = (count: number, { seconds, cpuSeconds }: Timing): Sample => ({
  value: count / seconds,
  cpuSeconds,
});

/** Milliseconds for each call. The clock's ticks are too coarse for one, so they share the CPU time equally. */
export async function timeCalls(
  pids: number[],
  count: number,
  call: (index: number) => Promise<unknown>,
): Promise<Sample[]> {
  const elapsed = stopwatch(pids);
  const values: number[] = [];
  for (let index = 0; index < count; index++) {
    const start = performance.now();
    await call(index);
    values.push(performance.now() - start);
  }
  const cpuSeconds = elapsed().cpuSeconds / count;
  return values.map((value) => ({ value, cpuSeconds }));
}
