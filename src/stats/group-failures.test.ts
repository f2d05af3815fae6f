import fc from "fast-check";
import { expect, test } from "vitest";
import { averageLinkage } from "./average-linkage.ts";
import { groupFailures } from "./group-failures.ts";
import { seededRandom } from "./random.ts";

/** The definition: keep merging the two clusters with the highest mean similarity. */
function mergeClosest(similarities, sizes, threshold) {
  let clusters = sizes.map((size, item) => Array(size).fill(item));
  const linkage = (a, b) =>
    a.flatMap((i) => b.map((j) => similarities[i][j])).reduce((x, y) => x + y) / a.length / b.length;
  for (;;) {
    const candidates = clusters.flatMap((a, index) =>
      clusters.slice(0, index).map((b) => ({ a, b, mean: linkage(a, b) })),
    );
    const [best] = candidates.sort((first, second) => second.mean - first.mean);
    if (!best || best.mean <= threshold) return clusters.map((members) => [...new Set(members)]);
    clusters = [
      ...clusters.filter((cluster) => cluster !== best.a && cluster !== best.b),
      [...best.a, ...best.b],
    ];
  }
}

test("chains of nearest neighbours give the clusters of the definition", () => {
  const ordered = (clusters) => clusters.map((members) => members.toSorted().join()).sort();
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 4 }), { maxLength: 12 }), fc.nat(), (sizes, seed) => {
      const random = seededRandom(seed);
      const draws = sizes.map(() => sizes.map(random));
      const similarities = draws.map((row, i) => row.map((_, j) => draws[Math.min(i, j)][Math.max(i, j)]));
      const clusters = averageLinkage(
        similarities.map((row) => Float64Array.from(row)),
        sizes,
        0.5,
      );
      expect(ordered(clusters)).toEqual(ordered(mergeClosest(similarities, sizes, 0.5)));
    }),
    { seed: 1 },
  );
});

test("a group is named by its most central text", () => {
  const { groups } = groupFailures([
    "search tool timed out badly",
    "tool timed out",
    "the tool timed out again",
  ]);
  expect(groups).toEqual([{ members: [0, 1, 2], central: 1 }]);
});

test("texts beyond the sample join their group, and every text is accounted for", () => {
  const word = (index) =>
    [...index.toString(26)].map((digit) => String.fromCharCode(97 + Number.parseInt(digit, 26))).join("");
  const kinds = ["request to the search tool timed out for", "model output holds invalid JSON near key", ""];
  const texts = Array.from({ length: 4500 }, (_, index) => `${kinds[index % 3]} q${word(index)}`);
  const { groups, ungrouped } = groupFailures(texts);
  for (const { members, central } of groups.slice(0, 2)) {
    expect(members).toEqual(texts.map((_, index) => index).filter((index) => index % 3 === central % 3));
  }
  expect(ungrouped.length).toBeGreaterThan(0);
  expect(groups.length - 2 + ungrouped.length).toBe(1500);
});
