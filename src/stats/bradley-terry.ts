/** Wins between `size` systems: the cell at `winner * size + loser`. A tie is half a win each way. */
export interface WinTable {
  size: number;
  wins: Float64Array;
}

const mostIterations = 20_000;

/** Whether a chain of comparisons links every two systems. Without one, their strengths are unrelated. */
export function isConnected({ size, wins }: WinTable): boolean {
  const reached = new Set([0]);
  for (const system of reached) {
    for (let other = 0; other < size; other++) {
      if (wins[system * size + other] || wins[other * size + system]) reached.add(other);
    }
  }
  return reached.size === size;
}

/**
 * Log-strengths centred on 0 (Bradley and Terry 1952), by Hunter's (2004) iteration. The table must be
 * connected, and each compared pair must have won something both ways.
 */
export function fitLogStrengths({ size, wins }: WinTable, precision: number, start?: number[]): number[] {
  const strengths = Array.from({ length: size }, (_, system) => Math.exp(start?.[system] ?? 0));
  for (let iteration = 0, step = 1; step > precision && iteration < mostIterations; iteration++) {
    step = 0;
    for (let system = 0; system < size; system++) {
      const strength = strengths[system] as number;
      let won = 0;
      let exposure = 0;
      for (let other = 0; other < size; other++) {
        const winsOverOther = wins[system * size + other] as number;
        const games = winsOverOther + (wins[other * size + system] as number);
        won += winsOverOther;
        exposure += games / (strength + (strengths[other] as number));
      }
      strengths[system] = won / exposure;
      step = Math.max(step, Math.abs(won / exposure / strength - 1));
    }
  }
  const logs = strengths.map(Math.log);
  const centre = logs.reduce((sum, log) => sum + log, 0) / size;
  return logs.map((log) => log - centre);
}
