import { expect, test } from "vitest";
import { seededRandom } from "./random.ts";
import { rankSystems } from "./rank-systems.ts";

const truth = { x: 0.6, y: 0, z: -0.6 };

function playExample(random) {
  return ["xy", "yz", "xz"].map(([a, b]) => {
    const chance = 1 / (1 + Math.exp(truth[b] - truth[a]));
    return { a, b, winner: random() < chance ? "a" : "b" };
  });
}

test("intervals cover the true strengths about 95% of the time, even when games repeat within an example", () => {
  const random = seededRandom(7);
  let covered = 0;
  for (let trial = 0; trial < 100; trial++) {
    const examples = Array.from({ length: 60 }, () => playExample(random)).map((games) => [
      ...games,
      ...games,
      ...games,
    ]);
    for (const { system, interval } of rankSystems(Object.keys(truth), examples).systems) {
      if (interval.low <= truth[system] && truth[system] <= interval.high) covered++;
    }
  }
  expect(covered / 300).toBeGreaterThan(0.9);
  expect(covered / 300).toBeLessThan(0.99);
});

test("identical examples give a ranking but no interval", () => {
  const ranking = rankSystems(["x", "y"], Array(5).fill([{ a: "x", b: "y", winner: "b" }]));
  expect(ranking.systems).toMatchObject([
    { system: "y", interval: null },
    { system: "x", interval: null },
  ]);
  expect(ranking.reason).toContain("vary too little");
});
