import { fitLogStrengths, isConnected, type WinTable } from "./bradley-terry.ts";
import { clamp, type Interval, widenToHold } from "./interval.ts";
import { quantile } from "./quantile.ts";
import { seededRandom } from "./random.ts";

export interface Game {
  a: string;
  b: string;
  winner: "a" | "b" | "tie";
}

export interface RankedSystem {
  system: string;
  /** Centred on 0. A lead of d means winning with probability 1 / (1 + e^-d). */
  logStrength: number;
  interval: Interval | null;
}

export interface Ranking {
  /** Examples with a game. */
  n: number;
  /** Strongest first. */
  systems: RankedSystem[] | null;
  /** Why the ranking or its intervals are null. */
  reason: string | null;
}

/** Ranks systems from each example's games. Intervals resample whole examples, and repeat from call to call. */
export function rankSystems(
  systems: readonly string[],
  gamesByExample: readonly (readonly Game[])[],
): Ranking {
  const examples = gamesByExample.filter((games) => games.length > 0);
  const n = examples.length;
  const { tableFor, gameCount } = tabulate(systems, examples);
  const table = tableFor(new Uint32Array(n).fill(1));
  if (n === 0 || !isConnected(table)) {
    return { n, systems: null, reason: "Some systems are linked by no chain of comparisons." };
  }
  const logStrengths = fitLogStrengths(table, 1e-12);
  const random = seededRandom(1);
  const rounds = n < 2 ? 0 : Math.round(clamp(2e7 / gameCount, { min: 200, max: 1000 }));
  const resampled = Array.from({ length: rounds }, () => {
    const copies = new Uint32Array(n);
    for (let draw = 0; draw < n; draw++) (copies[Math.floor(random() * n)] as number)++;
    return fitLogStrengths(tableFor(copies), 1e-6, logStrengths);
  });
  const ranked = systems.map((system, index) => {
    const logStrength = logStrengths[index] as number;
    const draws = resampled.map((strengths) => strengths[index]);
    return { system, logStrength, interval: percentileInterval(draws, logStrength) };
  });
  return {
    n,
    systems: ranked.sort((first, second) => second.logStrength - first.logStrength),
    reason: ranked.every(({ interval }) => interval) ? null : "The examples vary too little for an interval.",
  };
}

function percentileInterval(draws: (number | undefined)[], estimate: number): Interval | null {
  const [low, high] = [quantile(draws, 0.025), quantile(draws, 0.975)];
  return low === null || high === null || high - low < 1e-6 ? null : widenToHold({ low, high }, estimate);
}

/** Flattens the games once, so that a table for any number of copies of each example is one tight loop. */
function tabulate(
  systems: readonly string[],
  examples: readonly (readonly Game[])[],
): { tableFor: (copies: Uint32Array) => WinTable; gameCount: number } {
  const size = systems.length;
  const indexes = new Map(systems.map((system, index) => [system, index]));
  const gameCount = examples.reduce((count, games) => count + games.length, 0);
  // Each game is two half wins, each a cell of the table.
  const halfWins = new Uint32Array(2 * gameCount);
  const exampleOfGame = new Uint32Array(gameCount);
  const padding = new Float64Array(size * size);
  let position = 0;
  examples.forEach((games, example) => {
    for (const game of games) {
      const [a, b] = [indexes.get(game.a), indexes.get(game.b)];
      if (a === undefined || b === undefined || a === b) throw new Error("A game needs two listed systems");
      const [aWins, bWins] = [a * size + b, b * size + a];
      // Half a win each way keeps an unbeaten system finite.
      padding[aWins] = padding[bWins] = 0.5;
      halfWins[2 * position] = game.winner === "b" ? bWins : aWins;
      halfWins[2 * position + 1] = game.winner === "a" ? aWins : bWins;
      exampleOfGame[position++] = example;
    }
  });
  const tableFor = (copies: Uint32Array): WinTable => {
    const wins = padding.slice();
    for (let game = 0; game < gameCount; game++) {
      const half = (copies[exampleOfGame[game] as number] as number) / 2;
      (wins[halfWins[2 * game] as number] as number) += half;
      (wins[halfWins[2 * game + 1] as number] as number) += half;
    }
    return { size, wins };
  };
  return { tableFor, gameCount };
}
